#include "engine/api/spellings.h"

#include "bank/words.h"
#include "base/text.h"
#include "engine/api/engine.h"

#include <string.h>

enum {
    FEW_SPELLINGS = 256
};

static void mark(const tocsin_map *by_hash, tocsin_terms terms) {
    for (size_t i = 0; i < 2 * (size_t)terms.count; i++) {
        tocsin_spelling *found = tocsin_map_get_id(by_hash, i % 2 ? terms.items[i / 2].value : terms.items[i / 2].key);
        if (found)
            found->is_set = true;
    }
}

/* A game may make up any number of values, such as "target=1234". */
static void sweep_if_due(tocsin_engine *engine) {
    tocsin_spellings *spellings = &engine->spellings;
    tocsin_map *by_hash = &engine->names.spellings, kept = {0};
    if (by_hash->count < spellings->sweep_count + FEW_SPELLINGS ||
        !tocsin_map_reserve(engine->context, &kept, by_hash->count))
        return;
    const tocsin_pool *pool = &engine->space.emitters.pool;
    mark(by_hash, (tocsin_terms){engine->names.conditions.items, engine->names.conditions.count});
    for (size_t chunk = 0; chunk < pool->chunks.count; chunk++) {
        const tocsin_emitter_state *emitters = (const void *)pool->chunks.items[chunk];
        for (size_t i = 0; i < TOCSIN_POOL_CHUNK_ITEMS; i++)
            mark(by_hash, tocsin_emitter_terms(&emitters[i]));
    }
    for (size_t i = 0; i < by_hash->capacity; i++) {
        tocsin_spelling *next = by_hash->slots[i].value;
        if (next && next->is_set) {
            next->is_set = false;
            tocsin_map_put_id(engine->context, &kept, by_hash->slots[i].key, next);
        } else {
            tocsin_free(engine->context, next);
        }
    }
    tocsin_map_free(engine->context, by_hash);
    *by_hash = kept;
    /* Far enough off that a sweep costs each addition a bounded share. */
    spellings->sweep_count = 2 * kept.count + pool->chunks.count * TOCSIN_POOL_CHUNK_ITEMS / 8;
}

bool tocsin_spellings_add(tocsin_engine *engine, const char *text, size_t length) {
    tocsin_map *by_hash = &engine->names.spellings;
    const uint64_t hash = tocsin_name_hash(text, length);
    if (tocsin_map_get_id(by_hash, hash))
        return true;
    tocsin_spelling *made = tocsin_allocate(engine->context, 1, sizeof *made + length + 1);
    if (!made || !tocsin_map_put_id(engine->context, by_hash, hash, made)) {
        tocsin_free(engine->context, made);
        return false;
    }
    memcpy(made->text, text, length);
    return true;
}

static tocsin_result add_pair(tocsin_engine *engine, tocsin_span key, tocsin_span value) {
    const bool is_added = !value.length || (tocsin_spellings_add(engine, key.text, key.length) &&
                                            tocsin_spellings_add(engine, value.text, value.length));
    return is_added ? TOCSIN_OK : tocsin_fail_memory(engine->context);
}

tocsin_result tocsin_spellings_add_conditions(tocsin_engine *engine, const char *conditions) {
    tocsin_failure failure;
    tocsin_result result = TOCSIN_OK;
    sweep_if_due(engine);
    for (tocsin_pair pair; conditions && result == TOCSIN_OK && tocsin_next_pair(&conditions, true, &pair, &failure);)
        result = add_pair(engine, pair.key, pair.value);
    return result;
}

tocsin_result tocsin_spellings_add_language(tocsin_engine *engine, const char *languages) {
    static const char key[] = "language";
    tocsin_span first = {0};
    sweep_if_due(engine);
    tocsin_next_word(&languages, &first);
    return add_pair(engine, (tocsin_span){key, sizeof key - 1}, first);
}

void tocsin_spellings_transfer(tocsin_archive *archive, tocsin_engine *engine) {
    const tocsin_map *by_hash = &engine->names.spellings;
    for (size_t i = 0; i < by_hash->capacity && tocsin_archive_is_writing(archive); i++)
        if (by_hash->slots[i].value)
            tocsin_archive_text(archive, ((const tocsin_spelling *)by_hash->slots[i].value)->text);
    for (const char *text = NULL; (text = tocsin_archive_text(archive, NULL));)
        if (tocsin_archive_applies(archive))
            tocsin_archive_note_memory(archive, tocsin_spellings_add(engine, text, strlen(text)));
}

void tocsin_spellings_free(tocsin_engine *engine) {
    tocsin_map *by_hash = &engine->names.spellings;
    for (size_t i = 0; i < by_hash->capacity; i++)
        tocsin_free(engine->context, by_hash->slots[i].value);
    tocsin_map_free(engine->context, by_hash);
}

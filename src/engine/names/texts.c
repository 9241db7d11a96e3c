#include "engine/names/texts.h"

#include "base/text.h"

tocsin_text *tocsin_texts_search(tocsin_texts *texts, const char *text) {
    const uint64_t hash = tocsin_name_hash(text, strlen(text));
    tocsin_index_node *node = tocsin_index_find(&texts->index, hash);
    /* Spellings of one name share a hash. */
    while (node && strcmp(((tocsin_text *)node)->text, text) != 0)
        node = tocsin_index_from(node->next, hash);
    if (node)
        texts->recent[tocsin_texts_recent_place(text)] = (tocsin_text *)node;
    return (tocsin_text *)node;
}

static bool reserve_id(const tocsin_context *context, tocsin_texts *texts) {
    const size_t count = texts->by_id.count + 1;
    if (texts->spare_ids.count)
        return true;
    /* Every id has room among the spare ones, so that a sweep cannot fail. */
    if (count > TOCSIN_MOST_TEXTS || !TOCSIN_RESERVE(context, texts->spare_ids, count) ||
        !TOCSIN_PUSH(context, texts->by_id, NULL))
        return false;
    texts->spare_ids.items[texts->spare_ids.count++] = (uint32_t)count;
    return true;
}

tocsin_text *tocsin_texts_add(const tocsin_context *context, tocsin_texts *texts, const char *text, const void *data,
                              size_t data_bytes) {
    const size_t length = strlen(text), data_offset = (sizeof(tocsin_text) + length + 8) / 8 * 8;
    tocsin_text *added = reserve_id(context, texts) ? tocsin_allocate(context, 1, data_offset + data_bytes) : NULL;
    if (!added || !tocsin_index_add(context, &texts->index, &added->node, tocsin_name_hash(text, length))) {
        tocsin_free(context, added);
        return NULL;
    }
    memcpy(added->text, text, length + 1);
    if (data)
        added->data = memcpy((char *)added + data_offset, data, data_bytes);
    added->data_bytes = (uint32_t)data_bytes;
    added->id = texts->spare_ids.items[--texts->spare_ids.count];
    texts->by_id.items[added->id - 1] = added;
    texts->added_count++;
    return added;
}

tocsin_text *tocsin_texts_intern(const tocsin_context *context, tocsin_texts *texts, const char *text) {
    tocsin_text *found = tocsin_texts_find(texts, text);
    return found ? found : tocsin_texts_add(context, texts, text, NULL, 0);
}

uint32_t tocsin_texts_keep(tocsin_texts *texts, tocsin_text *text) {
    if (!text)
        return 0;
    texts->added_count -= !text->is_kept && texts->added_count;
    text->is_kept = true;
    return text->id;
}

void tocsin_texts_mark(tocsin_texts *texts, uint32_t id) {
    if (id)
        tocsin_texts_at(texts, id)->is_used = true;
}

void tocsin_texts_sweep(const tocsin_context *context, tocsin_texts *texts) {
    for (size_t i = 0; i < texts->by_id.count; i++) {
        tocsin_text *text = texts->by_id.items[i];
        if (!text)
            continue;
        if (text->is_kept || text->is_used) {
            text->is_used = false;
            continue;
        }
        tocsin_index_remove(&texts->index, &text->node);
        texts->spare_ids.items[texts->spare_ids.count++] = text->id;
        texts->by_id.items[i] = NULL;
        tocsin_free(context, text);
    }
    memset(texts->recent, 0, sizeof texts->recent);
    texts->added_count = 0;
    texts->sweep_count++;
}

void tocsin_texts_free(const tocsin_context *context, tocsin_texts *texts) {
    for (size_t i = 0; i < texts->by_id.count; i++)
        tocsin_free(context, texts->by_id.items[i]);
    tocsin_index_free(context, &texts->index);
    TOCSIN_ARRAY_FREE(context, texts->by_id);
    TOCSIN_ARRAY_FREE(context, texts->spare_ids);
}

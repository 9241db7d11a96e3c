/* Which of a bank's files a path means. */
#include "bank/linked.h"
#include "bank/words.h"
#include "files/extensions.h"

#include <string.h>

static const tocsin_file *sole(const tocsin_file *const rivals[2]) {
    return rivals[1] ? NULL : rivals[0];
}

static void complete(const tocsin_added *added, tocsin_stack stack, const char *stem, const tocsin_file *rivals[2]) {
    tocsin_added_complete(added, stem, rivals);
    tocsin_stack_complete(stack, false, stem, rivals);
}

static const tocsin_file *find_as_written(const tocsin_added *added, tocsin_stack stack, const char *path,
                                          const tocsin_file *rivals[2]) {
    const tocsin_file *file = tocsin_added_find(added, path);
    if (file || (file = tocsin_stack_find_exact(stack, false, path)))
        return file;
    complete(added, stack, path, rivals);
    if (!rivals[0] && (file = tocsin_stack_find_exact(stack, true, path)))
        return file;
    tocsin_stack_complete(stack, true, path, rivals);
    return sole(rivals);
}

static bool copy_stem(const char *path, char stem[TOCSIN_MAX_TEXT_BYTES]) {
    return tocsin_span_copy((tocsin_span){path, tocsin_audio_stem_length(path)}, stem, TOCSIN_MAX_TEXT_BYTES);
}

static const tocsin_file *resolve(const tocsin_bank *bank, const tocsin_added *added, const char *path,
                                  const tocsin_file *rivals[2]) {
    char plain[TOCSIN_MAX_TEXT_BYTES], stem[TOCSIN_MAX_TEXT_BYTES];
    path = tocsin_path_plain(path, plain);
    rivals[0] = rivals[1] = NULL;
    tocsin_stack_room room;
    tocsin_stack stack = tocsin_sources_for_path(&bank->sources, bank->stack, path, &room);
    const tocsin_file *file = find_as_written(added, stack, path, rivals);
    if (file || rivals[1] || !tocsin_is_audio_path(path) || !copy_stem(path, stem))
        return file;
    stack = tocsin_sources_for_path(&bank->sources, bank->stack, stem, &room);
    complete(added, stack, stem, rivals);
    tocsin_stack_complete(stack, true, stem, rivals);
    return sole(rivals);
}

const tocsin_file *tocsin_bank_resolve(const tocsin_bank *bank, const char *path, const tocsin_file *rivals[2]) {
    return resolve(bank, &bank->added, path, rivals);
}

const tocsin_file *tocsin_bank_presume(const tocsin_bank *bank, const char *path) {
    const tocsin_file *file = NULL;
    TOCSIN_TREE_EACH (cursor, &bank->sources.always_searched, 0, TOCSIN_MOST_RANK) {
        const tocsin_file *presumed = tocsin_mount_presume(tocsin_source_root(cursor.value), path);
        file = presumed ? presumed : file;
    }
    return file;
}

const tocsin_file *tocsin_bank_find_file_with(const tocsin_bank *bank, const tocsin_added *added, const char *path) {
    const tocsin_file *rivals[2];
    const tocsin_file *file = resolve(bank, added, path, rivals);
    return file || rivals[1] ? file : tocsin_bank_presume(bank, path);
}

const tocsin_file *tocsin_bank_find_file(const tocsin_bank *bank, const char *path) {
    return tocsin_bank_find_file_with(bank, &bank->added, path);
}

bool tocsin_bank_has_unlisted(const tocsin_bank *bank) {
    TOCSIN_TREE_EACH (cursor, &bank->sources.always_searched, 0, TOCSIN_MOST_RANK)
        if (tocsin_source_is_unlisted(cursor.value))
            return true;
    return false;
}

/* ---- What an added sound would change ---- */

static bool finds_any(const tocsin_added *added, tocsin_stack stack, const char *path) {
    const tocsin_file *rivals[2] = {0};
    return find_as_written(added, stack, path, rivals) || rivals[0];
}

/* The game is not asked: nothing can depend on a file of its own that has not been met yet. */
static bool has_meant_a_file(const tocsin_bank *bank, const char *path) {
    tocsin_stack_room room;
    const tocsin_stack stack = tocsin_sources_for_path(&bank->sources, bank->stack, path, &room);
    for (size_t i = 0; i < stack.count; i++)
        if (tocsin_source_is_unlisted(stack.sources[i])
                ? tocsin_mount_has_met(tocsin_source_root(stack.sources[i]), path)
                : finds_any(&(tocsin_added){0}, (tocsin_stack){stack.sources + i, 1}, path))
            return true;
    return finds_any(&bank->added, (tocsin_stack){0}, path);
}

typedef struct inquiry {
    const tocsin_bank *bank;
    bool has_facts;
} inquiry;

static void look_for_facts(void *user, tocsin_fact_range range) {
    inquiry *asked = user;
    asked->has_facts = asked->has_facts || tocsin_tree_range(&asked->bank->facts, range.first, range.last).value;
}

tocsin_bearing tocsin_bank_bearing_of(const tocsin_bank *bank, const char *path) {
    /* The sound can be meant by its path, by its stem, and by that with any extension. */
    char stem[TOCSIN_MAX_TEXT_BYTES];
    if (!copy_stem(path, stem) || tocsin_is_audio_path(stem) || has_meant_a_file(bank, stem) ||
        (strcmp(stem, path) != 0 && has_meant_a_file(bank, path)))
        return TOCSIN_BEARS_ON_FILES;
    inquiry asked = {bank, false};
    tocsin_facts_near_added(path, look_for_facts, &asked);
    return asked.has_facts ? TOCSIN_BEARS_ON_DEFINITIONS : TOCSIN_BEARS_ON_NOTHING;
}

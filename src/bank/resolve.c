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

static const tocsin_file *find_as_written(const tocsin_bank *bank, const tocsin_added *added, const char *path,
                                          const tocsin_file *rivals[2]) {
    const tocsin_file *file = tocsin_added_find(added, path);
    if (file)
        return file;
    tocsin_stack_room room;
    const tocsin_stack stack = tocsin_sources_for_path(&bank->sources, bank->stack, path, &room);
    if ((file = tocsin_stack_find_exact(stack, false, path)))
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

static void find_by_stem(const tocsin_bank *bank, const tocsin_added *added, const char *stem,
                         const tocsin_file *rivals[2]) {
    tocsin_stack_room room;
    const tocsin_stack stack = tocsin_sources_for_path(&bank->sources, bank->stack, stem, &room);
    complete(added, stack, stem, rivals);
    tocsin_stack_complete(stack, true, stem, rivals);
}

static const tocsin_file *resolve(const tocsin_bank *bank, const tocsin_added *added, const char *path,
                                  const tocsin_file *rivals[2]) {
    path = tocsin_path_tidy(path);
    rivals[0] = rivals[1] = NULL;
    const tocsin_file *file = find_as_written(bank, added, path, rivals);
    char stem[TOCSIN_MAX_TEXT_BYTES];
    if (file || rivals[1] || !tocsin_is_audio_path(path) || !copy_stem(path, stem))
        return file;
    find_by_stem(bank, added, stem, rivals);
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

typedef struct inquiry {
    const tocsin_bank *bank;
    bool is_affected;
} inquiry;

static void look_for_facts(void *user, tocsin_fact_range range) {
    inquiry *asked = user;
    asked->is_affected = asked->is_affected || tocsin_tree_range(&asked->bank->facts, range.first, range.last).value;
}

bool tocsin_bank_has_unlisted(const tocsin_bank *bank) {
    TOCSIN_TREE_EACH (cursor, &bank->sources.always_searched, 0, TOCSIN_MOST_RANK)
        if (tocsin_source_is_unlisted(cursor.value))
            return true;
    return false;
}

bool tocsin_bank_is_affected_by(const tocsin_bank *bank, const char *path) {
    char stem[TOCSIN_MAX_TEXT_BYTES];
    /* To ask the game whether it has a file would cost more than the swap that it might spare. */
    if (tocsin_bank_has_unlisted(bank) || !copy_stem(path, stem) || tocsin_is_audio_path(stem))
        return true;
    /* The sound can be meant by its path, by its stem, and by that with any extension. */
    const tocsin_file *rivals[2] = {0};
    if (find_as_written(bank, &bank->added, stem, rivals) || rivals[0] ||
        (strcmp(stem, path) != 0 && (find_as_written(bank, &bank->added, path, rivals) || rivals[0])))
        return true;
    inquiry asked = {bank, false};
    tocsin_facts_near_added(path, look_for_facts, &asked);
    return asked.is_affected;
}

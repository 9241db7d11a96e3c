/* The studio's writing of edits into a designer's XML: each edit must read back, and nothing else may change. */
#include "files/files.h"
#include "fuzz/harness.h"
#include "studio/draft.h"

#define VALUE "<\"a\" & 'caf\xC3\xA9'>\n"

static tocsin_draft *open_draft(const void *data, size_t bytes) {
    static char folder[1024];
    if (!*folder)
        snprintf(folder, sizeof folder, "%s", make_folder());
    write_bytes(folder, "audio.xml", data, bytes);
    tocsin_mount *mount = NULL;
    tocsin_failure failure = {0};
    const tocsin_file *only = NULL;
    REQUIRE(tocsin_mount_source(&fuzz_context, &(tocsin_source_desc){.path = folder}, &mount, &only, &failure) ==
            TOCSIN_OK);
    tocsin_draft *draft = tocsin_draft_open(tocsin_mount_find(mount, "audio.xml"), NULL, &failure);
    tocsin_mount_release(mount);
    REQUIRE(draft);
    return draft;
}

/* In turn: nothing, a new attribute, a change of the first, and its removal. A cue without its `at` would go. */
static void edit(tocsin_draft *draft, tocsin_draft_tag *parent, size_t *turn) {
    for (tocsin_draft_tag *tag = parent->children; tag; tag = tag->next) {
        const size_t kind = ++*turn % 4;
        const char *name = kind > 1 && tag->attributes ? tag->attributes->name : "gain";
        size_t count = 0;
        for (const tocsin_draft_attribute *attribute = tag->attributes; attribute; attribute = attribute->next)
            count++;
        if (kind && tag->element != TOCSIN_ELEMENT_CUE && count + 1 < TOCSIN_KEY_COUNT)
            REQUIRE(tocsin_draft_tag_set(draft, tag, name, kind == 3 ? NULL : VALUE));
        edit(draft, tag, turn);
    }
}

static void compare(const tocsin_draft_tag *edited, const tocsin_draft_tag *read) {
    for (; edited; edited = edited->next, read = read->next) {
        REQUIRE(read && read->element == edited->element);
        for (const tocsin_draft_attribute *attribute = edited->attributes; attribute; attribute = attribute->next)
            REQUIRE(!tocsin_texts_differ(attribute->value, tocsin_draft_tag_get(read, attribute->name)));
        for (const tocsin_draft_attribute *attribute = read->attributes; attribute; attribute = attribute->next)
            REQUIRE(tocsin_draft_tag_get(edited, attribute->name));
        compare(edited->children, read->children);
    }
    REQUIRE(!read);
}

bool fuzz(const uint8_t *data, size_t bytes) {
    tocsin_draft *draft = open_draft(data, bytes);
    const bool used = draft->root != NULL;
    if (used) {
        tocsin_byte_array same = {0}, patched = {0};
        REQUIRE(tocsin_draft_patch(draft, &same) && same.count == bytes && memcmp(same.items, data, bytes) == 0);
        size_t turn = bytes;
        edit(draft, draft->root, &turn);
        REQUIRE(tocsin_draft_patch(draft, &patched));
        tocsin_draft *again = open_draft(patched.items, patched.count);
        compare(draft->root, again->root);
        tocsin_draft_close(again);
        TOCSIN_ARRAY_FREE(NULL, same);
        TOCSIN_ARRAY_FREE(NULL, patched);
    }
    tocsin_draft_close(draft);
    return used;
}

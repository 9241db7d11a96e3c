/* A source's life, its files and its problems. */
#include "bank/source.h"

#include "bank/paths.h"
#include "base/unicode.h"
#include "files/mount.h"

#include <string.h>

enum {
    MOST_MOUNTS = 4096
};

tocsin_source *tocsin_source_create(const tocsin_context *context, const char *path, tocsin_stack earlier) {
    tocsin_source *source = tocsin_allocate(context, 1, sizeof *source);
    if (!source)
        return NULL;
    TOCSIN_STORE(&source->references, 1);
    source->arena.context = source->scratch.context = tocsin_context_copy(context);
    source->reporter = context;
    source->root.name = "";
    source->path = tocsin_arena_text(&source->arena, path, strlen(path));
    tocsin_source **sources = tocsin_arena_allocate(&source->scratch, earlier.count + 1, sizeof *sources);
    if (!source->path || !sources) {
        tocsin_source_release(source);
        return NULL;
    }
    for (size_t i = 0; i < earlier.count; i++)
        sources[i] = earlier.sources[i];
    sources[earlier.count] = source;
    source->stack = (tocsin_stack){sources, earlier.count + 1};
    return source;
}

static void drop_scratch(tocsin_source *source) {
    source->stack = (tocsin_stack){0};
    source->reporter = &source->arena.context;
    source->stage = (tocsin_stage){0};
    tocsin_map_free(&source->arena.context, &source->claims);
    tocsin_arena_free(&source->scratch);
}

void tocsin_source_set_stage(tocsin_source *source, tocsin_stage stage) {
    source->stage = stage;
}

void tocsin_source_count_xml_files(tocsin_source *source) {
    /* The folder of a source that is one file is never listed whole. */
    source->xml_files = source->only != NULL;
    for (size_t i = 0; source->stage.progress && !source->only && i < source->mounts.count; i++) {
        size_t count = 0;
        for (const tocsin_file *file = tocsin_mount_list(source->mounts.items[i], "", &count); count; count--, file++)
            source->xml_files += tocsin_name_ends(file->path, ".xml");
    }
}

bool tocsin_source_advance(tocsin_source *source, double xml_files) {
    source->xml_files_read += xml_files;
    if (tocsin_stage_reach(source->stage, source->xml_files_read / TOCSIN_MAX(source->xml_files, 1)))
        return true;
    tocsin_source_out_of_memory(source); /* which drops the source in silence */
    return false;
}

tocsin_result tocsin_source_finish(tocsin_source *source) {
    source->item_count = source->node_count;
    for (size_t i = 0; i < source->mounts.count; i++)
        source->item_count += source->mounts.items[i]->files.count;
    const bool refused = source->arena.failed || source->scratch.failed;
    drop_scratch(source);
    return refused ? TOCSIN_ERROR_MEMORY : source->tally.errors ? TOCSIN_ERROR_DATA : TOCSIN_OK;
}

tocsin_source *tocsin_source_retain(tocsin_source *source) {
    TOCSIN_ADD(&source->references, 1);
    return source;
}

void tocsin_source_release(tocsin_source *source) {
    if (!source || TOCSIN_ADD(&source->references, (size_t)-1) != 1)
        return;
    const tocsin_context context = source->arena.context;
    drop_scratch(source);
    for (size_t i = 0; i < source->mounts.count; i++)
        tocsin_mount_release(source->mounts.items[i]);
    tocsin_mount_release(source->fallback);
    for (size_t i = 0; i < TOCSIN_ELEMENT_COUNT; i++)
        tocsin_map_free(&context, &source->names[i]);
    TOCSIN_ARRAY_FREE(&context, source->mounts);
    TOCSIN_ARRAY_FREE(&context, source->notes);
    tocsin_arena_free(&source->arena);
    tocsin_free(&context, source);
}

const tocsin_context *tocsin_source_context(const tocsin_source *source) {
    return &source->arena.context;
}

tocsin_arena *tocsin_source_scratch(tocsin_source *source) {
    return &source->scratch;
}

void tocsin_source_move_root(tocsin_source *source, const char *folder) {
    tocsin_mount *mount = tocsin_mount_subfolder(source->mounts.items[0], folder);
    if (!mount)
        tocsin_source_out_of_memory(source);
    tocsin_source_add_mount(source, mount);
    source->moved_root = folder;
}

const char *tocsin_source_path(const tocsin_source *source) {
    return source->path;
}

/* ---- Files ---- */

const tocsin_file *tocsin_source_only(const tocsin_source *source) {
    return source->only;
}

void tocsin_source_add_mount(tocsin_source *source, tocsin_mount *mount) {
    if (!mount || TOCSIN_PUSH(&source->arena.context, source->mounts, mount))
        return;
    tocsin_mount_release(mount);
    tocsin_source_out_of_memory(source);
}

void tocsin_source_add_archive(tocsin_source *source, const tocsin_file *archive) {
    tocsin_mount *mount = NULL;
    tocsin_failure failure;
    /* Nothing tells how many archives will come, so each takes a smaller share of what is left of the stage. */
    const double share = 1 / (2.0 + (double)source->mounts.count);
    const tocsin_stage stage = tocsin_stage_part(source->stage, 0, share);
    source->stage = tocsin_stage_part(source->stage, share, 1);
    if (source->mounts.count > MOST_MOUNTS)
        tocsin_failure_set(&failure, TOCSIN_ERROR_LIMIT, "the source has more than %d archives", MOST_MOUNTS);
    else
        tocsin_mount_archive(&source->arena.context, archive, stage, &mount, &failure);
    if (mount)
        tocsin_source_add_mount(source, mount);
    else
        tocsin_source_fail(source, tocsin_source_locate(source, archive), &failure);
}

static tocsin_stack reached(const tocsin_source *source, tocsin_reach reach) {
    const tocsin_stack all = source->stack;
    return reach == TOCSIN_WITH_EARLIER ? all : (tocsin_stack){all.sources + all.count - 1, 1};
}

const tocsin_file *tocsin_source_find_file(const tocsin_source *source, tocsin_reach reach, const char *path) {
    return tocsin_stack_find(reached(source, reach), path);
}

const tocsin_node *tocsin_source_find(const tocsin_source *source, tocsin_reach reach, tocsin_element element,
                                      const char *name) {
    const tocsin_stack stack = reached(source, reach);
    const tocsin_node *node = NULL;
    for (size_t i = stack.count; i-- > 0 && !node;)
        node = tocsin_map_get(&stack.sources[i]->names[tocsin_namespace(element)], name);
    return node;
}

const tocsin_file *const *tocsin_source_list(tocsin_source *source, tocsin_reach reach, const char *prefix,
                                             const char *suffix, size_t *count) {
    const tocsin_context *context = &source->arena.context;
    tocsin_file_list list = {0};
    const tocsin_file *const *files = NULL;
    if (tocsin_stack_list(context, reached(source, reach), prefix, suffix, &list))
        files = tocsin_arena_copy(&source->scratch, list.items, list.count, sizeof *list.items);
    else
        tocsin_source_out_of_memory(source);
    *count = files ? list.count : 0;
    TOCSIN_ARRAY_FREE(context, list);
    return files;
}

char *tocsin_source_read(tocsin_source *source, const tocsin_file *file, size_t most_bytes, size_t *bytes) {
    char *data = NULL;
    size_t unwanted = 0;
    tocsin_failure failure;
    if (!tocsin_source_advance(source, 0))
        return NULL;
    if (tocsin_file_read(&source->arena.context, file, most_bytes, &data, bytes ? bytes : &unwanted, &failure) ==
        TOCSIN_OK)
        return data;
    tocsin_source_fail(source, tocsin_source_locate(source, file), &failure);
    return NULL;
}

/* A hash that can be taken a byte at a time, so that one pass over a path tries all its prefixes. */
static uint64_t extend(uint64_t hash, int byte) {
    return (hash ^ (uint64_t)byte) * 0x100000001B3U + 1;
}

void tocsin_source_claim(tocsin_source *source, const char *prefix) {
    tocsin_folding folding;
    tocsin_folding_start(&folding, prefix, strlen(prefix));
    uint64_t hash = 0;
    for (int byte; (byte = tocsin_folding_next(&folding)) >= 0;)
        hash = extend(hash, byte);
    if (!tocsin_map_put_id(&source->arena.context, &source->claims, hash, source))
        tocsin_source_out_of_memory(source);
}

bool tocsin_source_is_claimed(const tocsin_source *source, const char *path) {
    tocsin_folding folding;
    tocsin_folding_start(&folding, path, strlen(path));
    for (uint64_t hash = 0; !tocsin_map_get_id(&source->claims, hash);) {
        const int byte = tocsin_folding_next(&folding);
        if (byte < 0)
            return false;
        hash = extend(hash, byte);
    }
    return true;
}

/* ---- Problems ---- */

tocsin_location tocsin_source_locate(tocsin_source *source, const tocsin_file *file) {
    char name[TOCSIN_MAX_TEXT_BYTES];
    tocsin_file_describe(file, name, sizeof name);
    /* An archive may name a file anything, and must not forge a line of the log by it. */
    for (char *c = name; *c; c++)
        if ((unsigned char)*c < ' ')
            *c = '?';
    const char *kept = tocsin_arena_text(&source->arena, name, strlen(name));
    return TOCSIN_IN_FILE(kept ? kept : source->path);
}

void tocsin_source_report(tocsin_source *source, tocsin_severity severity, tocsin_location where, const char *format,
                          ...) {
    /* After a refusal, what seems a mistake may be only what was not stored. */
    if (source->arena.failed || source->scratch.failed)
        return;
    TOCSIN_FORMAT_MESSAGE(message, format);
    tocsin_problems_keep(&source->reported, &source->arena, severity, where, message);
    tocsin_tally_report(&source->tally, source->reporter, severity, where, message);
}

static void keep_note(tocsin_source *source, tocsin_severity severity, tocsin_location where, const char *message) {
    if (source->notes.count > TOCSIN_MOST_PROBLEMS)
        return;
    const tocsin_note note = {severity, where, tocsin_arena_text(&source->arena, message, strlen(message))};
    if (!note.message || !TOCSIN_PUSH(&source->arena.context, source->notes, note))
        tocsin_source_out_of_memory(source);
}

void tocsin_source_note(tocsin_source *source, tocsin_location where, const char *format, ...) {
    TOCSIN_FORMAT_MESSAGE(message, format);
    keep_note(source, TOCSIN_SEVERITY_WARNING, where, message);
}

void tocsin_source_flaw(tocsin_source *source, tocsin_location where, const char *format, ...) {
    TOCSIN_FORMAT_MESSAGE(message, format);
    keep_note(source, TOCSIN_SEVERITY_ERROR, where, message);
}

void tocsin_source_fail(tocsin_source *source, tocsin_location where, const tocsin_failure *failure) {
    if (failure->result == TOCSIN_ERROR_MEMORY)
        tocsin_source_out_of_memory(source);
    else
        tocsin_source_report(source, TOCSIN_SEVERITY_ERROR, where, "%s", failure->message);
}

void tocsin_source_out_of_memory(tocsin_source *source) {
    source->arena.failed = true;
}

#include "bank/source_index.h"

#include "bank/paths.h"

#include <string.h>

enum {
    /* Filing a larger source would slow its load, and a game has few of them, so each is searched every time. */
    MOST_FILES_TO_FILE = 1024,
    FEW_SOURCES = 3, /* which are searched as quickly as the index is */
};

/* A key is the top of a name's hash, and under that a rank. So the sources of a name come in order, with now and then a
 * source of another name among them. */
static uint64_t first_key(const char *name, size_t length) {
    return tocsin_name_hash(name, length) & ~TOCSIN_MOST_RANK;
}

static uint64_t rank_at(const tocsin_tree_cursor *cursor) {
    return cursor->key & TOCSIN_MOST_RANK;
}

static void retain(void *source) {
    tocsin_source_retain(source);
}

static void release(void *source) {
    tocsin_source_release(source);
}

tocsin_source_index tocsin_source_index_copy(const tocsin_source_index *index) {
    return (tocsin_source_index){tocsin_tree_copy(&index->by_path), tocsin_tree_copy(&index->by_file),
                                 tocsin_tree_copy(&index->always_searched)};
}

void tocsin_source_index_free(tocsin_source_index *index) {
    tocsin_tree_free(&index->by_path);
    tocsin_tree_free(&index->by_file);
    tocsin_tree_free(&index->always_searched);
}

typedef struct filing {
    const tocsin_context *context;
    tocsin_source *source;
    uint64_t rank;
    bool adds, is_refused;
} filing;

static void file_under(filing *job, tocsin_tree *tree, uint64_t first) {
    const uint64_t key = first | job->rank;
    job->is_refused |= !(job->adds ? tocsin_tree_put(job->context, tree, key, job->source)
                                   : tocsin_tree_remove(job->context, tree, key, job->source));
}

/* Any file goes under its path. Audio also goes under that without the extension, and under each folder above it. */
static void file_mount(filing *job, tocsin_tree *tree, const tocsin_mount *mount) {
    size_t count = 0;
    const char *before = NULL;
    for (const tocsin_file *file = tocsin_mount_list(mount, "", &count); count; count--, file++) {
        const char *path = file->path, *extension = tocsin_path_audio_extension(path);
        size_t length = strlen(path);
        file_under(job, tree, first_key(path, length));
        if (!extension)
            continue;
        file_under(job, tree, first_key(path, (size_t)(extension - path)));
        for (length++; length;) {
            length = tocsin_path_folder_length(path, length - 1);
            if (before && strncmp(before, path, length) == 0)
                break;
            file_under(job, tree, first_key(path, length));
        }
        before = path;
    }
}

static size_t file_count(const tocsin_source *source) {
    size_t total = 0;
    for (size_t i = 0, count = 0; tocsin_source_mount(source, i); i++) {
        tocsin_mount_list(tocsin_source_mount(source, i), "", &count);
        total += count;
    }
    return total;
}

static bool file_source(filing job, tocsin_source_index *index) {
    const tocsin_source *source = job.source;
    if (source->only || tocsin_source_is_unlisted(source) || tocsin_source_is_bound(source) ||
        file_count(source) > MOST_FILES_TO_FILE)
        file_under(&job, &index->always_searched, 0);
    else
        for (size_t i = 0; tocsin_source_mount(source, i); i++)
            file_mount(&job, &index->by_file, tocsin_source_mount(source, i));
    file_under(&job, &index->by_path, first_key(source->path, tocsin_source_path_length(source->path)));
    return !job.is_refused;
}

bool tocsin_source_index_add(const tocsin_context *context, tocsin_source_index *index, tocsin_source *source,
                             uint64_t rank) {
    static const tocsin_tree_ownership ownership = {retain, release};
    index->by_path.ownership = &ownership;
    return file_source((filing){context, source, rank, .adds = true}, index);
}

bool tocsin_source_index_remove(const tocsin_context *context, tocsin_source_index *index, tocsin_source *source,
                                uint64_t rank) {
    return file_source((filing){context, source, rank, .adds = false}, index);
}

uint64_t tocsin_source_index_rank(const tocsin_source_index *index, const char *path) {
    const size_t length = tocsin_source_path_length(path);
    if (!length)
        return 0;
    const uint64_t first = first_key(path, length);
    TOCSIN_TREE_EACH (cursor, &index->by_path, first, first | TOCSIN_MOST_RANK)
        if (rank_at(&cursor) && tocsin_same_source_path(path, ((const tocsin_source *)cursor.value)->path))
            return rank_at(&cursor);
    return 0;
}

static tocsin_stack filed_under(const tocsin_source_index *index, tocsin_stack all, const char *name, size_t length,
                                tocsin_stack_room *room) {
    if (all.count <= FEW_SOURCES)
        return all;
    const uint64_t first = first_key(name, length);
    tocsin_tree_cursor filed = tocsin_tree_range(&index->by_file, first, first | TOCSIN_MOST_RANK);
    tocsin_tree_cursor others = tocsin_tree_range(&index->always_searched, 0, TOCSIN_MOST_RANK);
    size_t count = 0;
    while (filed.value || others.value) {
        if (count == TOCSIN_COUNT(room->sources))
            return all;
        tocsin_tree_cursor *weaker =
            !others.value || (filed.value && rank_at(&filed) < rank_at(&others)) ? &filed : &others;
        room->sources[count++] = weaker->value;
        tocsin_tree_next(weaker);
    }
    return (tocsin_stack){room->sources, count};
}

tocsin_stack tocsin_sources_for_path(const tocsin_source_index *index, tocsin_stack all, const char *path,
                                     tocsin_stack_room *room) {
    path = tocsin_path_tidy(path);
    return filed_under(index, all, path, strlen(path), room);
}

tocsin_stack tocsin_sources_for_prefix(const tocsin_source_index *index, tocsin_stack all, const char *prefix,
                                       tocsin_stack_room *room) {
    return filed_under(index, all, prefix, tocsin_path_folder_length(prefix, strlen(prefix)), room);
}

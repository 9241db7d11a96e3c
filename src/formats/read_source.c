#include "formats/read_source.h"

#include "bank/link.h"
#include "bank/link_problems.h"
#include "bank/paths.h"
#include "base/text.h"
#include "codec/decoder.h"
#include "formats/readers.h"

#include <string.h>

#define FORMAT(name) extern const tocsin_format tocsin_##name##_format;
#include "formats.inc"
#undef FORMAT

static const tocsin_format *const formats[] = {
#define FORMAT(name) &tocsin_##name##_format,
#include "formats.inc"
#undef FORMAT
};

typedef struct reading {
    const tocsin_context *context;
    const tocsin_source_desc *desc;
    const tocsin_bank *base;
    tocsin_stack earlier;
    tocsin_mount *mount;
    const tocsin_file *only;
    tocsin_stage stage;
} reading;

static void report_links(tocsin_source *source) {
    size_t count = 0;
    const tocsin_file *links = tocsin_mount_refused_links(source->mounts.items[0], &count);
    for (size_t i = 0; i < count && i <= TOCSIN_MOST_PROBLEMS; i++)
        tocsin_source_report(source, TOCSIN_SEVERITY_ERROR, tocsin_source_locate(source, &links[i]), "left out: %s",
                             TOCSIN_LINK_REFUSAL);
}

static void run_readers(tocsin_source *source, tocsin_stage stage) {
    tocsin_source_set_stage(source, stage);
    for (size_t i = 0; i < TOCSIN_COUNT(formats); i++)
        if (formats[i]->mount)
            formats[i]->mount(source);
    tocsin_source_count_xml_files(source);
    for (size_t i = 0; i < TOCSIN_COUNT(formats); i++)
        formats[i]->read(source);
    const tocsin_file *only = source->only;
    if (only && !source->root.children && !source->tally.errors && !tocsin_is_audio_path(only->path) &&
        !tocsin_source_is_claimed(source, only->path))
        tocsin_source_report(source, TOCSIN_SEVERITY_ERROR, TOCSIN_IN_FILE(source->path),
                             "it is not an audio file, an archive or a file of sound definitions");
}

/* Takes over `mount`, which is NULL if there was no memory for it. `*source` is NULL on TOCSIN_ERROR_MEMORY. */
static tocsin_result read_mount(const reading *job, tocsin_mount *mount, tocsin_source **source) {
    const char *path = job->desc->path ? job->desc->path : "";
    *source = mount ? tocsin_source_create(job->context, path, job->earlier) : NULL;
    if (!*source) {
        tocsin_mount_release(mount);
        return TOCSIN_ERROR_MEMORY;
    }
    (*source)->follows_links = job->desc->follow_links;
    tocsin_source_add_mount(*source, mount);
    if ((*source)->mounts.count) {
        (*source)->only = job->only;
        report_links(*source);
        run_readers(*source, job->stage);
    }
    const tocsin_result result = tocsin_source_finish(*source);
    if (result == TOCSIN_ERROR_MEMORY) {
        tocsin_source_release(*source);
        *source = NULL;
    }
    return result;
}

/* ---- An archive whose files all lie in one top folder ----
 *
 * That may be the source's own folder, as when someone zips it, or a part of every path, as `sound/` is in a mod. No
 * name tells which, so the archive is read both ways. */

typedef struct trial {
    size_t found;    /* definitions and archives */
    size_t mistakes; /* such as missing files */
} trial;

/* Reads and links the archive from `root`, and says nothing. False with no memory. It is mounted afresh, because a
 * mount counts what is inflated within it. */
static bool try_root(const reading *job, const char *root, tocsin_stage stage, trial *outcome) {
    const tocsin_context quiet = tocsin_context_quiet(job->context);
    reading quiet_job = {.context = &quiet, .desc = job->desc, .earlier = job->earlier, .stage = stage};
    const tocsin_result mounted = tocsin_mount_source(&quiet, job->desc, &quiet_job.mount, NULL, &(tocsin_failure){0});
    if (mounted != TOCSIN_OK)
        return mounted != TOCSIN_ERROR_MEMORY;
    tocsin_source *source = NULL;
    tocsin_bank *bank = NULL;
    read_mount(&quiet_job, tocsin_mount_subfolder(quiet_job.mount, root), &source);
    if (source)
        tocsin_bank_link_with(&quiet, job->earlier, job->earlier.count, source, job->base, &bank);
    const bool is_linked = bank != NULL;
    if (is_linked)
        *outcome =
            (trial){source->node_count + source->mounts.count, source->notes.count + tocsin_bank_problem_count(bank)};
    tocsin_bank_release(bank);
    tocsin_source_release(source);
    tocsin_mount_release(quiet_job.mount);
    return is_linked;
}

/* The first name of a path, with its slash if it has one; "" if it is too long. */
static const char *first_name(const char *path, char name[TOCSIN_MAX_TEXT_BYTES]) {
    const char *slash = strchr(path, '/');
    const size_t length = slash ? (size_t)(slash + 1 - path) : strlen(path);
    snprintf(name, TOCSIN_MAX_TEXT_BYTES, "%.*s", length < TOCSIN_MAX_TEXT_BYTES ? (int)length : 0, path);
    return name;
}

/* The one folder that holds all the files of an archive, or NULL. */
static const char *find_top_folder(const tocsin_mount *mount, char top[TOCSIN_MAX_TEXT_BYTES]) {
    size_t count = 0, within = 0;
    const tocsin_file *files = tocsin_mount_is_archive(mount) ? tocsin_mount_list(mount, "", &count) : NULL;
    if (!count || !tocsin_name_ends(first_name(files->path, top), "/"))
        return NULL;
    tocsin_mount_list(mount, top, &within);
    return within == count ? top : NULL;
}

/* Whether what is in the top folder has the names of files or folders at the root of the earlier sources. */
static bool goes_over_earlier(const reading *job, const char *top) {
    /* A mod that brings one of these to a game that had none must not hide the game's files by chance. */
    static const char *const usual_in_paths[] = {"audio/", "music/", "sound/"};
    for (size_t i = 0; i < TOCSIN_COUNT(usual_in_paths); i++)
        if (tocsin_name_equals(top, usual_in_paths[i]))
            return false;
    size_t count = 0;
    for (const tocsin_file *file = tocsin_mount_list(job->mount, top, &count); count; count--, file++) {
        char name[TOCSIN_MAX_TEXT_BYTES];
        first_name(tocsin_name_after(file->path, top), name);
        if (tocsin_name_ends(name, "/") ? tocsin_stack_has_folder(job->earlier, name)
                                        : tocsin_stack_find(job->earlier, name) != NULL)
            return true;
    }
    return false;
}

/* False with no memory. */
static bool judge_top_folder(const reading *job, const char *top, bool *is_root) {
    *is_root = false;
    if (tocsin_stack_has_folder(job->earlier, top))
        return true;
    trial kept = {0}, entered = {0};
    if (!try_root(job, "", tocsin_stage_part(job->stage, 0, 1.0 / 3), &kept) ||
        !try_root(job, top, tocsin_stage_part(job->stage, 1.0 / 3, 2.0 / 3), &entered))
        return false;
    *is_root = entered.found != kept.found         ? entered.found > kept.found
               : entered.mistakes != kept.mistakes ? entered.mistakes < kept.mistakes
                                                   : goes_over_earlier(job, top);
    return true;
}

/* Whichever way loses is kept as the source's fallback, since a game may yet play files by either path. */
static tocsin_result read_under_top_folder(reading *job, const char *top, tocsin_source **source) {
    bool is_root = false;
    tocsin_mount *inner = judge_top_folder(job, top, &is_root) ? tocsin_mount_subfolder(job->mount, top) : NULL;
    if (!inner) {
        tocsin_mount_release(job->mount);
        return TOCSIN_ERROR_MEMORY;
    }
    job->stage = tocsin_stage_part(job->stage, 2.0 / 3, 1);
    tocsin_mount *fallback = is_root ? job->mount : inner;
    const tocsin_result result = read_mount(job, is_root ? inner : job->mount, source);
    if (*source)
        (*source)->fallback = fallback;
    else
        tocsin_mount_release(fallback);
    return result;
}

tocsin_result tocsin_read_mounted_source(const tocsin_context *context, tocsin_mounted_source mounted,
                                         const tocsin_bank *base, tocsin_stage stage, tocsin_source **source) {
    *source = NULL;
    const tocsin_stack earlier = {base->stack.sources, tocsin_bank_source_place(base, mounted.desc->path)};
    reading job = {context, mounted.desc, base, earlier, mounted.mount, mounted.only, stage};
    char top[TOCSIN_MAX_TEXT_BYTES];
    return find_top_folder(job.mount, top) ? read_under_top_folder(&job, top, source)
                                           : read_mount(&job, job.mount, source);
}

tocsin_result tocsin_read_source(const tocsin_context *context, const tocsin_source_desc *desc, const tocsin_bank *base,
                                 tocsin_source **source) {
    *source = NULL;
    tocsin_mounted_source mounted = {.desc = desc};
    tocsin_failure failure;
    const tocsin_result result = tocsin_mount_source(context, desc, &mounted.mount, &mounted.only, &failure);
    if (result == TOCSIN_ERROR_MEMORY)
        return result;
    if (result != TOCSIN_OK)
        return tocsin_fail(context, result, TOCSIN_IN_FILE(desc->path), "%s", failure.message);
    return tocsin_read_mounted_source(context, mounted, base, (tocsin_stage){0}, source);
}

#include "loading/job.h"

#include "bank/link.h"
#include "bank/link_problems.h"
#include "base/assert.h"
#include "base/random.h"
#include "base/text.h"
#include "formats/read_source.h"

#include <string.h>

/* About how the time of a load divides. The rest is linking. */
#define LISTED_FRACTION 0.4
#define READ_FRACTION 0.9

static const tocsin_context *quiet_context(const tocsin_bank_job *job) {
    return &job->collector.inner;
}

static const char *keep(tocsin_bank_job *job, const char *text) {
    return text ? tocsin_arena_text(&job->arena, text, strlen(text)) : NULL;
}

static void collect(void *user, const tocsin_diagnostic *diagnostic) {
    tocsin_bank_job *job = user;
    tocsin_diagnostic kept = *diagnostic;
    kept.file = keep(job, diagnostic->file);
    kept.message = keep(job, diagnostic->message);
    if (!job->arena.failed && !TOCSIN_PUSH(quiet_context(job), job->diagnostics, kept))
        job->arena.failed = true;
}

tocsin_bank_job *tocsin_bank_job_create(const tocsin_context *context, const tocsin_source_desc *desc) {
    const tocsin_context quiet = tocsin_context_quiet(context);
    tocsin_bank_job *job = tocsin_allocate(&quiet, 1, sizeof *job);
    if (!job)
        return NULL;
    tocsin_context_watch(&job->collector, &quiet);
    job->collector.outer.report = collect;
    tocsin_list_init(&job->queued);
    job->arena.context = quiet;
    job->desc = *desc;
    job->desc.path = keep(job, desc->path);
    if (!job->arena.failed)
        return job;
    tocsin_bank_job_destroy(job);
    return NULL;
}

tocsin_bank_job *tocsin_bank_job_create_reload(const tocsin_context *context, tocsin_bank *base,
                                               tocsin_source *source) {
    const tocsin_source_desc desc = tocsin_source_describe(source);
    tocsin_bank_job *job = tocsin_bank_job_create(context, &desc);
    if (job) {
        job->replaced = tocsin_source_retain(source);
        job->base = tocsin_bank_retain(base);
    }
    return job;
}

void tocsin_bank_job_destroy(tocsin_bank_job *job) {
    if (!job)
        return;
    const tocsin_context context = *quiet_context(job);
    tocsin_bank_release(job->bank);
    tocsin_bank_release(job->base);
    tocsin_source_release(job->source);
    tocsin_source_release(job->replaced);
    TOCSIN_ARRAY_FREE(&context, job->diagnostics);
    tocsin_arena_free(&job->arena);
    tocsin_free(&context, job);
}

tocsin_bank *tocsin_bank_job_set_base(tocsin_bank_job *job, tocsin_bank *base) {
    tocsin_bank *old = job->base;
    job->base = tocsin_bank_retain(base);
    return old;
}

/* ---- The problems of a reload ---- */

void tocsin_bank_job_complain(tocsin_bank_job *job, tocsin_severity severity, const char *file, const char *message) {
    tocsin_report(&job->collector.outer, severity, TOCSIN_IN_FILE(file), "%s", message);
}

static void drop_bank(tocsin_bank_job *job) {
    tocsin_bank_release(job->bank);
    job->bank = NULL;
}

void tocsin_bank_job_refuse(tocsin_bank_job *job, const char *cause) {
    drop_bank(job);
    tocsin_report(&job->collector.outer, TOCSIN_SEVERITY_WARNING, TOCSIN_IN_FILE(job->desc.path),
                  "%s, so its sounds stay as they were", cause);
}

static uint64_t id_of_file(const char *file) {
    return tocsin_name_hash(file ? file : "", file ? strlen(file) : 0);
}

/* Without its line, which an edit above it moves, or its hint, which any new name may change. A control character
 * counts as the blank that it is reported as. */
static uint64_t id_of_problem(const char *file, const char *message) {
    uint64_t id = id_of_file(file);
    for (const char *hint = strstr(message, TOCSIN_HINT_START); *message && message != hint; message++)
        id = tocsin_hash_pair(id, TOCSIN_MAX((unsigned char)*message, ' '));
    return id;
}

static void add_problems(tocsin_bank_job *job, tocsin_map *known, const tocsin_problems *problems) {
    for (const tocsin_problem *problem = problems->first; problem; problem = problem->next)
        if (!tocsin_map_put_id(quiet_context(job), known, id_of_problem(problem->where.file, problem->message), job))
            job->arena.failed = true;
}

/* Of the diagnostics from `first` on. Past the limit, nothing tells an old problem from a new one. */
static void drop_old_problems(tocsin_bank_job *job, size_t first, const tocsin_problems *old) {
    tocsin_map known = {0};
    add_problems(job, &known, old);
    tocsin_diagnostic *items = job->diagnostics.items;
    const size_t end = TOCSIN_MIN(job->diagnostics.count, first + TOCSIN_MOST_PROBLEMS);
    job->diagnostics.count = first;
    for (size_t i = first; i < end; i++)
        if (!tocsin_map_get_id(&known, id_of_problem(items[i].file, items[i].message)))
            items[job->diagnostics.count++] = items[i];
    tocsin_map_free(quiet_context(job), &known);
}

static void add_defining_files(tocsin_bank_job *job, tocsin_map *files, const tocsin_source *source) {
    const char *last = NULL;
    for (const tocsin_node *node = source->root.children; node; last = node->where.file, node = node->next)
        if (node->where.file != last &&
            !tocsin_map_put_id(quiet_context(job), files, id_of_file(node->where.file), job))
            job->arena.failed = true;
}

/* An error; or the warning of a file that has lost all its definitions, as to a misspelt root. */
static bool has_mistake(tocsin_bank_job *job) {
    if (!job->diagnostics.count)
        return false;
    tocsin_map before = {0}, after = {0};
    add_defining_files(job, &before, job->replaced);
    add_defining_files(job, &after, job->source);
    bool is_found = false;
    for (size_t i = 0; i < job->diagnostics.count && !is_found; i++) {
        const uint64_t file = id_of_file(job->diagnostics.items[i].file);
        is_found = job->diagnostics.items[i].severity == TOCSIN_SEVERITY_ERROR ||
                   (tocsin_map_get_id(&before, file) && !tocsin_map_get_id(&after, file));
    }
    tocsin_map_free(quiet_context(job), &before);
    tocsin_map_free(quiet_context(job), &after);
    return is_found;
}

/* ---- Reading and linking ---- */

static void read_source(tocsin_bank_job *job, tocsin_mount *mount, const tocsin_file *only, tocsin_stage stage) {
    TOCSIN_ASSERT(!job->source);
    const size_t first = job->diagnostics.count;
    const tocsin_mounted_source mounted = {&job->desc, mount, only};
    job->result = tocsin_read_mounted_source(&job->collector.outer, mounted, job->base, stage, &job->source);
    if (job->replaced)
        drop_old_problems(job, first, &job->replaced->reported);
    job->read_result = job->result;
    job->read_diagnostic_count = job->diagnostics.count;
}

/* Links the sources of `under`, and the job's own in its place among them. */
static tocsin_result link_over(const tocsin_bank_job *job, const tocsin_context *context, const tocsin_bank *under,
                               const tocsin_bank *from, tocsin_bank **bank) {
    const size_t place = tocsin_bank_source_place(under, job->desc.path);
    return tocsin_bank_link_with(context, under->stack, place, job->source, from, bank);
}

static void drop_old_link_problems(tocsin_bank_job *job) {
    if (job->diagnostics.count == job->read_diagnostic_count)
        return;
    const tocsin_problems old = tocsin_bank_problems(job->base, false, &job->arena);
    drop_old_problems(job, job->read_diagnostic_count, &old);
}

static void link_source(tocsin_bank_job *job) {
    drop_bank(job);
    job->diagnostics.count = job->read_diagnostic_count;
    job->link_count++;
    const tocsin_result linked = link_over(job, &job->collector.outer, job->base, job->base, &job->bank);
    job->result = linked == TOCSIN_OK ? job->read_result : linked;
    if (!job->replaced || !job->bank)
        return;
    drop_old_link_problems(job);
    if (has_mistake(job))
        tocsin_bank_job_refuse(job, "it was saved with a mistake");
}

static void end_run(tocsin_bank_job *job, tocsin_stage whole) {
    if (job->source && tocsin_stage_reach(whole, READ_FRACTION))
        link_source(job);
    if (job->arena.failed) {
        drop_bank(job);
        job->result = TOCSIN_ERROR_MEMORY;
    }
}

void tocsin_bank_job_run(tocsin_bank_job *job) {
    const tocsin_stage whole = {&job->progress, 0, 1};
    if (!job->source) {
        const tocsin_context *context = &job->collector.outer;
        tocsin_mount *mount = NULL;
        const tocsin_file *only = NULL;
        tocsin_failure failure;
        job->result = tocsin_mount_source_in_stage(context, &job->desc, tocsin_stage_part(whole, 0, LISTED_FRACTION),
                                                   &mount, &only, &failure);
        if (mount)
            read_source(job, mount, only, tocsin_stage_part(whole, LISTED_FRACTION, READ_FRACTION));
        else if (job->result != TOCSIN_ERROR_MEMORY)
            tocsin_fail(context, job->result, TOCSIN_IN_FILE(job->desc.path), "%s", failure.message);
    }
    end_run(job, whole);
}

void tocsin_bank_job_run_unload(tocsin_bank_job *job) {
    link_source(job);
    end_run(job, (tocsin_stage){0});
}

void tocsin_bank_job_run_mounted(tocsin_bank_job *job, tocsin_mount *mount, const tocsin_file *only,
                                 tocsin_job_progress *stop) {
    const tocsin_stage whole = {stop, 0, 1};
    read_source(job, mount, only, whole);
    end_run(job, whole);
}

bool tocsin_bank_job_applies_to(const tocsin_bank_job *job, const tocsin_bank *bank) {
    if (!job->replaced)
        return true;
    const size_t place = tocsin_bank_source_place(bank, job->desc.path);
    return place < bank->stack.count && bank->stack.sources[place] == job->replaced;
}

tocsin_bank *tocsin_bank_job_catch_up(tocsin_bank_job *job, const tocsin_bank *current) {
    tocsin_bank *old = job->bank;
    if (link_over(job, quiet_context(job), current, old, &job->bank) == TOCSIN_ERROR_MEMORY)
        job->result = TOCSIN_ERROR_MEMORY;
    return old;
}

void tocsin_bank_job_fail(tocsin_bank_job *job, tocsin_result result) {
    job->result = result;
}

bool tocsin_bank_job_report(tocsin_bank_job *job, const tocsin_context *context, size_t most) {
    for (; most && job->reported_count < job->diagnostics.count; most--) {
        const tocsin_diagnostic *next = &job->diagnostics.items[job->reported_count++];
        tocsin_report(context, next->severity, (tocsin_location){next->file, next->line, next->column}, "%s",
                      next->message);
    }
    return job->reported_count == job->diagnostics.count;
}

/* Writes a bank as a folder of our XML and its audio. */
#include "formats/convert.h"

#include "bank/inventory.h"
#include "files/host.h"
#include "files/output.h"
#include "formats/xml/write.h"
#include "tocsin/audio_file.h"

#include <string.h>

enum {
    COPY_BYTES = 256 * 1024
};

typedef struct conversion {
    const tocsin_context *context;
    const tocsin_bank *bank;
    const char *folder;
    tocsin_tally tally;
    char *buffer;
    char path[TOCSIN_PATH_BYTES];
} conversion;

/* Sets `path` to a name in the folder. */
static tocsin_result aim(conversion *job, const char *name) {
    if (snprintf(job->path, sizeof job->path, "%s/%s", job->folder, name) < (int)sizeof job->path)
        return TOCSIN_OK;
    return tocsin_fail(job->context, TOCSIN_ERROR_LIMIT, TOCSIN_IN_FILE(job->folder), "the path of \"%s\" is too long",
                       name);
}

static void drop_last_name(char *path) {
    size_t length = strlen(path);
    while (length && tocsin_host_is_separator(path[length - 1]))
        path[--length] = '\0';
    path[tocsin_host_folder_length(path)] = '\0';
}

/* The source that the folder is, or would be inside; or NULL. Such a source would then define every name twice. */
static const char *source_around(conversion *job) {
    char real[TOCSIN_PATH_BYTES];
    tocsin_failure failure;
    snprintf(job->path, sizeof job->path, "%s", job->folder);
    while (tocsin_host_real_path(*job->path ? job->path : ".", real, &failure) != TOCSIN_OK) {
        if (!*job->path)
            return NULL;
        drop_last_name(job->path);
    }
    for (; *real; drop_last_name(real))
        for (size_t i = 1; i < job->bank->stack.count; i++)
            if (tocsin_same_file(real, job->bank->stack.sources[i]->path))
                return job->bank->stack.sources[i]->path;
    return NULL;
}

static bool is_nothing(void *user, const char *name) {
    *(bool *)user = strcmp(name, ".") == 0 || strcmp(name, "..") == 0;
    return *(bool *)user;
}

/* An empty folder has no file to lose and no link that leads out of it. */
static tocsin_result prepare(conversion *job) {
    const tocsin_location where = TOCSIN_IN_FILE(job->folder);
    const char *source = source_around(job);
    if (source)
        return tocsin_fail(job->context, TOCSIN_ERROR_ARGUMENT, where, "the output must be outside the source \"%s\"",
                           source);
    if (aim(job, "") != TOCSIN_OK)
        return TOCSIN_ERROR_LIMIT;
    tocsin_failure failure;
    bool is_empty = true;
    if (tocsin_make_folders(job->path, &failure) != TOCSIN_OK ||
        tocsin_host_list(job->path, is_nothing, &is_empty, &failure) != TOCSIN_OK)
        return tocsin_fail(job->context, failure.result, where, "%s", failure.message);
    return is_empty ? TOCSIN_OK
                    : tocsin_fail(job->context, TOCSIN_ERROR_ARGUMENT, where,
                                  "the folder is not empty; name a new one, so that nothing is overwritten");
}

/* False if the file could not be read to its end. */
static bool pour(conversion *job, tocsin_reader *reader, tocsin_output_file *output) {
    for (uint64_t offset = 0; offset < tocsin_reader_bytes(reader);) {
        const int64_t bytes = tocsin_reader_read(reader, offset, job->buffer, COPY_BYTES);
        if (bytes <= 0)
            return false;
        if (!tocsin_output_write(output, job->buffer, (size_t)bytes))
            break;
        offset += (uint64_t)bytes;
    }
    return true;
}

static tocsin_result leave_out(conversion *job, const tocsin_file *file, const tocsin_failure *failure) {
    if (failure && failure->result == TOCSIN_ERROR_MEMORY)
        return tocsin_fail_memory(job->context);
    tocsin_file_describe(file, job->path, sizeof job->path);
    tocsin_tally_report(&job->tally, job->context, TOCSIN_SEVERITY_ERROR, TOCSIN_IN_FILE(job->path),
                        failure ? failure->message : "the file is shorter than it was");
    return TOCSIN_OK;
}

/* A file that cannot be read is left out; one that cannot be written ends the job. */
static tocsin_result copy(conversion *job, const tocsin_file *file) {
    tocsin_reader *reader = NULL;
    tocsin_output_file *output = NULL;
    tocsin_failure failure;
    if (aim(job, file->path) != TOCSIN_OK)
        return TOCSIN_ERROR_LIMIT;
    if (tocsin_reader_open(file, &reader, &failure) != TOCSIN_OK)
        return leave_out(job, file, &failure);
    bool whole = true;
    tocsin_result result = tocsin_make_folders(job->path, &failure);
    if (result == TOCSIN_OK)
        result = tocsin_output_open(job->context, job->path, &output, &failure);
    if (result == TOCSIN_OK) {
        whole = pour(job, reader, output);
        result = tocsin_output_close(output, whole, &failure);
    }
    if (result != TOCSIN_OK)
        tocsin_fail(job->context, result, TOCSIN_IN_FILE(job->path), "%s", failure.message);
    else if (!whole)
        result = leave_out(job, file, tocsin_reader_failure(reader));
    tocsin_reader_close(reader);
    return result;
}

static tocsin_result write_xml(conversion *job, const char *name, const tocsin_element *kinds, size_t count) {
    const tocsin_result result = aim(job, name);
    return result == TOCSIN_OK ? tocsin_xml_write(job->context, job->bank, kinds, count, job->path, &job->tally)
                               : result;
}

tocsin_result tocsin_bank_convert_while(const tocsin_context *context, const tocsin_bank *bank, const char *folder,
                                        tocsin_convert_watcher *goes_on, void *user) {
    static const tocsin_element shared[] = {TOCSIN_ELEMENT_BUS, TOCSIN_ELEMENT_CHANNEL, TOCSIN_ELEMENT_PARAMETER,
                                            TOCSIN_ELEMENT_SNAPSHOT, TOCSIN_ELEMENT_CLASS};
    static const tocsin_element sounds[] = {TOCSIN_ELEMENT_GROUP,     TOCSIN_ELEMENT_TRANSITION, TOCSIN_ELEMENT_ACTOR,
                                            TOCSIN_ELEMENT_ANIMATION, TOCSIN_ELEMENT_ROOM,       TOCSIN_ELEMENT_PORTAL};
    if (!bank || !folder || !*folder)
        return tocsin_fail(context, TOCSIN_ERROR_ARGUMENT, TOCSIN_NOWHERE, "converting needs a bank and a folder");
    conversion job = {
        .context = context, .bank = bank, .folder = folder, .buffer = tocsin_reallocate(context, NULL, COPY_BYTES, 1)};
    tocsin_file_list files = {0};
    tocsin_result result =
        job.buffer && tocsin_bank_inventory(context, bank, &files) ? prepare(&job) : tocsin_fail_memory(context);
    for (size_t i = 0; i < files.count && result == TOCSIN_OK; i++) {
        result = copy(&job, files.items[i]);
        if (!goes_on(user, i + 1, files.count) && result == TOCSIN_OK)
            result = TOCSIN_ERROR_IO;
    }
    /* The definitions come last, so that a folder that has them is whole. */
    if (result == TOCSIN_OK)
        result = write_xml(&job, "audio_class.xml", shared, TOCSIN_COUNT(shared));
    if (result == TOCSIN_OK)
        result = write_xml(&job, "audio_group.xml", sounds, TOCSIN_COUNT(sounds));
    TOCSIN_ARRAY_FREE(context, files);
    tocsin_free(context, job.buffer);
    return result == TOCSIN_OK && job.tally.errors ? TOCSIN_ERROR_DATA : result;
}

typedef struct progress_call {
    tocsin_progress_visitor *visit;
    void *user;
} progress_call;

static bool tell_progress(void *user, size_t done, size_t total) {
    const progress_call *call = user;
    if (call->visit)
        call->visit(call->user, done, total);
    return true;
}

tocsin_result tocsin_bank_convert(const tocsin_context *context, const tocsin_bank *bank, const char *folder,
                                  tocsin_progress_visitor *progress, void *user) {
    return tocsin_bank_convert_while(context, bank, folder, tell_progress, &(progress_call){progress, user});
}

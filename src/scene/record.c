/* A recording's life. Its lines wait until the mixer has said at which frame it took their update, and then go straight
 * to the file, so that a game that crashes leaves a scene of all but its last moments. */
#include "bank/linked.h"
#include "base/assert.h"
#include "engine/api/journal.h"
#include "scene/keeping.h"
#include "scene/scene.h"
#include "scene/spell.h"

#include <stdio.h>
#include <string.h>

/* Leaves room for the lines that are still waiting. */
#define MOST_BYTES (TOCSIN_MAX_SCENE_BYTES / 16 * 15)

/* An `update` line that may yet need a `for`. */
typedef struct open_update {
    size_t end; /* in the script's text */
    int64_t frame;
} open_update;

typedef struct tocsin_recorder {
    tocsin_engine *engine;
    tocsin_script script;
    tocsin_kept_sources kept;
    TOCSIN_ARRAY(open_update) updates;
    int64_t last_frame; /* of a line that is no comment */
    bool names;         /* the last line can name a sound */
    tocsin_host_file file;
    size_t written_bytes;
    tocsin_failure failure;
    char path[TOCSIN_PATH_BYTES];
} tocsin_recorder;

/* Begins a line with its time, and returns that. */
static int64_t begin_line(tocsin_recorder *recorder) {
    tocsin_catch_up(recorder->engine);
    const int64_t frame = tocsin_seen_frame(recorder->engine);
    tocsin_script_print(&recorder->script, "\n%lldf", (long long)frame);
    return frame;
}

/* For a line that is no call of the table. */
static void note_verb(tocsin_recorder *recorder, const char *verb) {
    recorder->last_frame = begin_line(recorder);
    recorder->names = false;
    tocsin_script_word(&recorder->script, verb);
}

static void note(tocsin_recorder *recorder, tocsin_call_id call, const void *arguments) {
    tocsin_script *script = &recorder->script;
    const size_t first = script->text.count;
    const int64_t frame = begin_line(recorder);
    recorder->names = tocsin_script_call(script, call, arguments) && !script->failed;
    if (!recorder->names && !script->failed) {
        const size_t length = script->text.count - first - 1;
        tocsin_script_print(script, "  ");
        if (script->failed)
            return;
        char *line = script->text.items + first + 1;
        memmove(line + 2, line, length);
        line[0] = '#';
        line[1] = ' ';
        /* The call did nothing, but it did look at the clock. */
        if (frame != recorder->last_frame)
            tocsin_script_print(script, "\n%lldf wait", (long long)frame);
    }
    recorder->last_frame = frame;
}

static void name(tocsin_recorder *recorder, uint64_t sound_id) {
    if (!recorder->names || !sound_id)
        return;
    tocsin_script_word(&recorder->script, "as");
    tocsin_script_sound(&recorder->script, (tocsin_sound){sound_id});
}

static bool holds(const tocsin_bank *bank, const tocsin_source *source, bool by_path) {
    for (size_t i = 1; i < bank->stack.count; i++)
        if (by_path ? strcmp(bank->stack.sources[i]->path, source->path) == 0 : bank->stack.sources[i] == source)
            return true;
    return false;
}

static void note_load(tocsin_recorder *recorder, const tocsin_source *source) {
    tocsin_script *script = &recorder->script;
    tocsin_mount *mount = tocsin_source_root(source);
    if (!mount || tocsin_mount_supply(mount) == TOCSIN_SUPPLY_NONE) {
        note(recorder, TOCSIN_CALL_load, &(tocsin_load_arguments){source->path});
        return;
    }
    note_verb(recorder, "load_supplied");
    tocsin_script_supplied(script, source->path, tocsin_keeping_add(&recorder->kept, &script->pack, mount),
                           !tocsin_source_is_unlisted(source));
}

static void swap(tocsin_recorder *recorder, const tocsin_bank *old, const tocsin_bank *bank) {
    for (size_t i = 1; i < old->stack.count; i++) {
        const tocsin_source *source = old->stack.sources[i];
        if (!holds(bank, source, true))
            note(recorder, TOCSIN_CALL_unload, &(tocsin_unload_arguments){source->path});
        if (recorder->kept.count && !holds(bank, source, false))
            tocsin_keeping_remove(&recorder->kept, tocsin_source_root(source));
    }
    for (size_t i = 1; i < bank->stack.count; i++)
        if (!holds(old, bank->stack.sources[i], false))
            note_load(recorder, bank->stack.sources[i]);
}

static void write_text(tocsin_recorder *recorder, const char *text, size_t bytes) {
    if (bytes && recorder->failure.result == TOCSIN_OK)
        tocsin_host_write(recorder->file, text, bytes, &recorder->failure);
    recorder->written_bytes += bytes;
}

/* With `is_last`, an update that the mixer has not taken has had no effect up to the end. */
static void flush(tocsin_recorder *recorder, bool is_last) {
    tocsin_script *script = &recorder->script;
    size_t written = 0, done = 0;
    for (; !script->failed && done < recorder->updates.count; done++) {
        const open_update *update = &recorder->updates.items[done];
        int64_t frame = tocsin_seen_frame(recorder->engine);
        if (!tocsin_next_taken_frame(recorder->engine, &frame) && !is_last)
            break;
        char ending[32];
        const int length = frame == update->frame ? 0 : snprintf(ending, sizeof ending, " for %lldf", (long long)frame);
        write_text(recorder, script->text.items + written, update->end - written);
        write_text(recorder, ending, (size_t)length);
        written = update->end;
    }
    if (is_last && !script->failed) {
        tocsin_script_print(script, "\n");
        write_text(recorder, script->text.items + written, script->text.count - written);
    } else if (done) {
        memmove(script->text.items, script->text.items + written, script->text.count -= written);
        recorder->updates.count -= done;
        for (size_t i = 0; i < recorder->updates.count; i++)
            recorder->updates.items[i] =
                (open_update){recorder->updates.items[done + i].end - written, recorder->updates.items[done + i].frame};
    }
}

static tocsin_result close_recorder(tocsin_recorder *recorder) {
    tocsin_engine *engine = recorder->engine;
    const tocsin_context *context = recorder->script.context;
    if (tocsin_seen_frame(engine) < recorder->script.most_frames)
        note_verb(recorder, "wait");
    tocsin_keeping_finish(&recorder->kept, &recorder->script.pack);
    tocsin_pack_close(&recorder->script.pack);
    flush(recorder, true);
    tocsin_host_close(recorder->file);
    tocsin_set_journal(engine, NULL);
    if (recorder->script.failed)
        tocsin_failure_memory(&recorder->failure);
    const tocsin_result result = recorder->failure.result;
    if (result != TOCSIN_OK)
        tocsin_fail(context, result, TOCSIN_IN_FILE(recorder->path), "the recording is cut short: %s",
                    recorder->failure.message);
    TOCSIN_ARRAY_FREE(context, recorder->script.text);
    TOCSIN_ARRAY_FREE(context, recorder->updates);
    tocsin_free(context, recorder);
    return result;
}

static void update(tocsin_recorder *recorder) {
    tocsin_engine *engine = recorder->engine;
    tocsin_script *script = &recorder->script;
    tocsin_keeping_update(&recorder->kept, &script->pack);
    tocsin_pack_flush(&script->pack);
    flush(recorder, false);
    const int64_t minutes = tocsin_get_clock(engine).earliest_frame / 60 / tocsin_get_desc(engine)->rate_hz;
    if (recorder->failure.result == TOCSIN_OK &&
        (recorder->written_bytes + script->text.count > MOST_BYTES || minutes >= TOCSIN_MAX_SCENE_HOURS * 60 - 1))
        tocsin_failure_set(&recorder->failure, TOCSIN_ERROR_LIMIT, "a scene is at most 1 GB and %d hours",
                           TOCSIN_MAX_SCENE_HOURS);
    note_verb(recorder, "update");
    script->failed |=
        !TOCSIN_PUSH(script->context, recorder->updates, (open_update){script->text.count, recorder->last_frame});
    if (script->failed || recorder->failure.result != TOCSIN_OK)
        close_recorder(recorder);
}

/* A replay needs the answer before the update that asks for it, so the two lines change places. The engine is in the
 * middle of that update, and must not catch up. */
static void ray(tocsin_recorder *recorder, const tocsin_ray *asked, float answer) {
    tocsin_script *script = &recorder->script;
    if (script->failed)
        return;
    open_update *last = &recorder->updates.items[recorder->updates.count - 1];
    TOCSIN_ASSERT(last->end == script->text.count);
    script->text.count -= sizeof " update" - 1;
    tocsin_script_ray(script, asked, answer);
    tocsin_script_print(script, "\n%lldf update", (long long)last->frame);
    last->end = script->text.count;
}

static tocsin_result open_file(tocsin_recorder *recorder, const char *path) {
    char target[TOCSIN_PATH_BYTES];
    tocsin_failure *failure = &recorder->failure;
    tocsin_host_status status;
    if (tocsin_host_write_target(path, target, failure) != TOCSIN_OK)
        return failure->result;
    if (tocsin_host_stat(target, &status, &(tocsin_failure){0}) == TOCSIN_OK) {
        if (status.kind != TOCSIN_HOST_FILE)
            return tocsin_failure_set(failure, TOCSIN_ERROR_ARGUMENT, "a recording must go to a plain file");
        tocsin_host_remove(target);
    }
    if (tocsin_host_create(target, target, &recorder->file, failure) != TOCSIN_OK)
        return failure->result;
    char *folder = recorder->script.folder;
    const bool is_real = tocsin_host_real_path(target, folder, &(tocsin_failure){0}) == TOCSIN_OK;
    snprintf(recorder->script.pack.path, sizeof recorder->script.pack.path, "%s" TOCSIN_PACK_EXTENSION,
             is_real ? folder : target);
    if (is_real && strrchr(folder, '/'))
        *strrchr(folder, '/') = '\0';
    snprintf(recorder->path, sizeof recorder->path, "%s", path);
    return TOCSIN_OK;
}

static tocsin_result begin(tocsin_engine *engine, const char *path, const char *kernels) {
    const tocsin_engine_desc *desc = tocsin_get_desc(engine);
    const tocsin_context *context = &desc->context;
    tocsin_recorder *recorder = tocsin_allocate(context, 1, sizeof *recorder);
    if (!recorder)
        return tocsin_fail_memory(context);
    const tocsin_result result = open_file(recorder, path);
    if (result != TOCSIN_OK) {
        tocsin_fail(context, result, TOCSIN_IN_FILE(path), "%s", recorder->failure.message);
        tocsin_free(context, recorder);
        return result;
    }
    tocsin_script *script = &recorder->script;
    script->engine = recorder->engine = engine;
    script->context = script->pack.context = context;
    script->most_frames = (int64_t)TOCSIN_MAX_SCENE_HOURS * 3600 * desc->rate_hz;
    tocsin_script_print(script, "recording rate %lu output", (unsigned long)desc->rate_hz);
    tocsin_script_choice(script, TOCSIN_OUTPUT_WORDS, desc->output);
    tocsin_script_print(script, " voices %lu streams %lu seed %llu%s%s", (unsigned long)desc->voices,
                        (unsigned long)desc->streams, (unsigned long long)desc->seed, kernels ? " kernels " : "",
                        kernels ? desc->kernels : "");
    if (desc->cache_bytes != tocsin_engine_defaults().cache_bytes)
        tocsin_script_print(script, " cache %zu", desc->cache_bytes);
    tocsin_set_journal(engine, &(tocsin_journal){recorder, note, name, update, ray, swap, close_recorder});
    return TOCSIN_OK;
}

tocsin_result tocsin_create_recording(const tocsin_engine_desc *desc, const char *path, tocsin_engine **engine) {
    tocsin_result result = tocsin_create(desc, engine);
    if (result == TOCSIN_OK && (result = begin(*engine, path ? path : "", desc ? desc->kernels : NULL)) != TOCSIN_OK) {
        tocsin_destroy(*engine);
        *engine = NULL;
    }
    return result;
}

tocsin_result tocsin_stop_recording(tocsin_engine *engine) {
    tocsin_lock_engine(engine);
    tocsin_recorder *recorder = tocsin_get_recorder(engine);
    const tocsin_result result = recorder ? close_recorder(recorder) : TOCSIN_OK;
    tocsin_unlock_engine(engine);
    return result;
}

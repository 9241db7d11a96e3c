/* Running a scene: which lines are due, when the engine is updated, and when it is over. */
#include "bank/bank.h"
#include "base/text.h"
#include "base/thread.h"
#include "engine/api/journal.h"
#include "scene/scene.h"
#include "tocsin/load.h"

enum {
    UPDATES_PER_SECOND = 60
};

static bool is_live(const tocsin_scene *scene) {
    return tocsin_get_desc(scene->engine)->threads;
}

static int64_t ahead_frames(const tocsin_scene *scene) {
    return is_live(scene) ? (int64_t)(scene->desc.ahead_seconds * (float)scene->rate_hz) : 0;
}

static tocsin_result fail_unknown(const tocsin_call *call, tocsin_named *named, const char *what) {
    if (named->reported)
        return TOCSIN_ERROR_NOT_FOUND;
    named->reported = true;
    /* Searching is bounded, or a file of nothing but wrong names would take quadratic time. */
    const tocsin_map *names = &call->scene->names;
    tocsin_nearest nearest = {.wanted = named->name};
    for (size_t i = 0; i < TOCSIN_MIN(names->capacity, 1024); i++) {
        const tocsin_named *other = names->slots[i].value;
        if (other && other != named && (other->is_sound || other->is_emitter))
            tocsin_nearest_offer(&nearest, other->name);
    }
    if (nearest.best)
        return tocsin_call_fail(call, TOCSIN_ERROR_NOT_FOUND, "no %s is called \"%s\"; did you mean \"%s\"?", what,
                                named->name, nearest.best);
    return tocsin_call_fail(call, TOCSIN_ERROR_NOT_FOUND,
                            "no %s is called \"%s\" by now: `as NAME` names a sound, and `emitter NAME` an emitter",
                            what, named->name);
}

static tocsin_result find_target(tocsin_call *call, const tocsin_written_target *written) {
    tocsin_named *named = written->named;
    const bool is_bare = written->kind == TOCSIN_TARGET_SOUND;
    if (written->kind == TOCSIN_TARGET_LAYER) {
        call->target = tocsin_on_layer(named->sound, written->layer);
        return named->is_sound ? TOCSIN_OK : fail_unknown(call, named, "sound");
    }
    if (is_bare && named->is_sound)
        call->target = tocsin_on_sound(named->sound);
    else if (written->kind != TOCSIN_TARGET_BUS && named->is_emitter)
        call->target = tocsin_on_emitter(named->emitter);
    else if (written->kind == TOCSIN_TARGET_BUS ||
             (is_bare && tocsin_bank_find_bus(tocsin_get_bank(call->engine), named->name)))
        call->target = tocsin_on_bus(named->name);
    else
        return fail_unknown(call, named, is_bare ? "sound, emitter or bus" : "emitter");
    return TOCSIN_OK;
}

static tocsin_result resolve(tocsin_call *call, const tocsin_argument *argument) {
    switch (argument->field->kind) {
    case TOCSIN_FIELD_SOUND:
        return argument->named->is_sound ? TOCSIN_OK : fail_unknown(call, argument->named, "sound");
    case TOCSIN_FIELD_EMITTER:
        return argument->named->is_emitter ? TOCSIN_OK : fail_unknown(call, argument->named, "emitter");
    case TOCSIN_FIELD_TARGET:
        return find_target(call, argument->target);
    case TOCSIN_FIELD_FRAME:
        call->frame = call->scene->origin_frame + argument->frame;
        return TOCSIN_OK;
    default:
        return TOCSIN_OK;
    }
}

static void run_next_line(tocsin_scene *scene) {
    const tocsin_line *line = scene->running = &scene->lines.items[scene->next_line++];
    tocsin_call call = {.scene = scene,
                        .engine = scene->engine,
                        .verb = line->verb,
                        .frame = scene->is_replay ? TOCSIN_NOW : scene->origin_frame + line->frame,
                        .arguments = line->arguments,
                        .argument_count = line->argument_count};
    if (scene->is_replay)
        tocsin_catch_up(scene->engine);
    tocsin_result result = TOCSIN_OK;
    for (size_t i = 0; i < call.argument_count && result == TOCSIN_OK; i++)
        result = resolve(&call, &call.arguments[i]);
    if (result == TOCSIN_OK)
        result = line->verb->run(&call);
    if (scene->status.result == TOCSIN_OK)
        scene->status.result = result;
    scene->last_frame = TOCSIN_MAX(scene->last_frame, line->frame);
    scene->running = NULL;
}

/* INT64_MAX when none is left. */
static int64_t next_line_frame(const tocsin_scene *scene) {
    const bool is_left = scene->next_line < scene->lines.count && scene->status.state == TOCSIN_SCENE_RUNNING;
    return is_left ? scene->lines.items[scene->next_line].frame : INT64_MAX;
}

/* Loading can take seconds, so the clock starts after the lines that open a scene with it. */
static void start(tocsin_scene *scene) {
    if (scene->lines.count && tocsin_line_is_recording(scene->lines.items)) {
        run_next_line(scene);
        if (scene->status.length_frames < 0)
            scene->status.length_frames = scene->lines.items[scene->lines.count - 1].frame;
        scene->is_replay = !is_live(scene) && !tocsin_get_recorder(scene->engine);
        if (scene->is_replay)
            tocsin_set_replaying(scene->engine, true);
    }
    while (next_line_frame(scene) == 0 && scene->lines.items[scene->next_line].verb->is_setup)
        run_next_line(scene);
    scene->origin_frame = tocsin_get_clock(scene->engine).earliest_frame + ahead_frames(scene);
    scene->started = true;
}

static void note_events(tocsin_scene *scene) {
    size_t count = 0;
    const tocsin_event *events = tocsin_get_events(scene->engine, &count);
    for (size_t i = 0; i < count; i++) {
        if (events[i].kind == TOCSIN_EVENT_END)
            scene->last_frame = TOCSIN_MAX(scene->last_frame, events[i].frame - scene->origin_frame);
        if (scene->status.result == TOCSIN_OK && events[i].reason == TOCSIN_REASON_LOAD)
            scene->status.result = TOCSIN_ERROR_DATA;
    }
}

/* Takes the results of the loads in the background that have finished. True if none is left. */
static bool note_loads(tocsin_scene *scene) {
    for (; scene->finished_load_count < scene->background_loads.count; scene->finished_load_count++) {
        const char *path = scene->background_loads.items[scene->finished_load_count];
        const tocsin_load_status load = tocsin_get_load_status(scene->engine, path);
        if (load.is_pending)
            return false;
        const bool is_cancelled = !load.total;
        if (is_cancelled || scene->status.state != TOCSIN_SCENE_RUNNING)
            continue;
        if (tocsin_scene_guard_inputs(scene, path) == TOCSIN_OK && scene->status.result == TOCSIN_OK)
            scene->status.result = load.result;
    }
    return true;
}

/* For a scene without `end`, once its last line has had its effect. */
static void look_for_silence(tocsin_scene *scene) {
    const tocsin_stats stats = tocsin_get_stats(scene->engine);
    const tocsin_location file = TOCSIN_IN_FILE(scene->desc.path);
    tocsin_scene_status *status = &scene->status;
    if (!stats.sounds && stats.has_tail && status->frame <= tocsin_scene_most_frames(scene)) {
        scene->last_frame = status->frame;
    } else if (!stats.sounds) {
        status->length_frames = scene->last_frame;
    } else if (stats.endless_sounds) {
        status->state = TOCSIN_SCENE_FAILED;
        status->result = tocsin_fail(scene->context, TOCSIN_ERROR_DATA, file,
                                     "the scene never ends, since a sound is left looping, paused or open: stop it, or "
                                     "add a line such as `10 end`");
    } else if (status->frame > tocsin_scene_most_frames(scene)) {
        status->state = TOCSIN_SCENE_FAILED;
        status->result = tocsin_fail(scene->context, TOCSIN_ERROR_LIMIT, file, "the scene still sounds after %d hours",
                                     TOCSIN_MAX_SCENE_HOURS);
    }
}

/* A replay's step ends at each update, so that the caller sees all the events. Returns when the next must come. */
static int64_t run_lines(tocsin_scene *scene, int64_t due) {
    /* Several times are due at once only at the very start. Offline, each still gets an update of its own. */
    const int64_t batch_frame = is_live(scene) ? due : TOCSIN_MIN(due, next_line_frame(scene));
    scene->has_updated = false;
    while (next_line_frame(scene) <= batch_frame && !scene->has_updated)
        run_next_line(scene);
    if (scene->is_replay) {
        if (!scene->has_updated)
            tocsin_clear_events(scene->engine);
        const int64_t frame = tocsin_idle(scene->engine);
        return frame == INT64_MAX ? frame : frame - scene->origin_frame;
    }
    const tocsin_result handed = scene->strategy ? tocsin_scene_hand_over(scene, true) : TOCSIN_OK;
    scene->status.result = scene->status.result == TOCSIN_OK ? handed : scene->status.result;
    tocsin_update(scene->engine);
    return INT64_MAX;
}

/* The clock of a suspended engine stands still while the scene's goes on, so the origin moves back by the difference.
 */
static void allow_for_suspension(tocsin_scene *scene, int64_t rendered_frame) {
    const int64_t passed_frames = is_live(scene)
                                      ? (int64_t)((tocsin_wall_seconds() - scene->stepped_seconds) * scene->rate_hz)
                                      : (int64_t)scene->status.step_frames;
    scene->origin_frame = rendered_frame - (scene->stepped_frame + passed_frames);
}

static tocsin_scene_status step(tocsin_scene *scene) {
    tocsin_scene_status *status = &scene->status;
    if (!scene->started)
        start(scene);
    const bool live = is_live(scene);
    const tocsin_clock clock = tocsin_get_clock(scene->engine);
    if (scene->was_suspended)
        allow_for_suspension(scene, clock.rendered_frame);
    const int64_t rendered = clock.rendered_frame - scene->origin_frame;
    /* A line is due at the last moment at which it can still take effect at its frame. */
    const int64_t due = rendered + clock.lookahead_frames + ahead_frames(scene);
    const int64_t batch_frame = run_lines(scene, due);
    scene->was_suspended = tocsin_get_clock(scene->engine).suspended;
    scene->stepped_frame = rendered;
    scene->stepped_seconds = scene->was_suspended ? tocsin_wall_seconds() : 0;
    note_events(scene);
    const bool has_loaded = note_loads(scene);

    status->frame = live ? clock.heard_frame - scene->origin_frame : rendered;
    const int64_t next_frame = next_line_frame(scene);
    const int64_t final_frame = scene->lines.count ? scene->lines.items[scene->lines.count - 1].frame : 0;
    const bool has_run = next_frame == INT64_MAX && status->state == TOCSIN_SCENE_RUNNING;
    if (has_run && has_loaded && status->length_frames < 0 && status->frame > final_frame)
        look_for_silence(scene);
    if (has_run && status->length_frames >= 0 && status->frame >= status->length_frames)
        status->state = TOCSIN_SCENE_ENDED;

    const int64_t now = TOCSIN_MAX(rendered, 0), rate_hz = scene->rate_hz;
    const int64_t update = ((now + 1) * UPDATES_PER_SECOND + rate_hz - 1) / rate_hz;
    int64_t frames = update * rate_hz / UPDATES_PER_SECOND - now;
    if (!live)
        frames = TOCSIN_MIN(frames, TOCSIN_MIN(next_frame, batch_frame) - due);
    if (!live && status->length_frames >= 0)
        frames = TOCSIN_MIN(frames, status->length_frames - rendered);
    if (scene->is_replay && status->state != TOCSIN_SCENE_RUNNING) {
        scene->is_replay = false;
        tocsin_set_replaying(scene->engine, false);
        tocsin_idle(scene->engine);
    }
    status->step_frames = status->state == TOCSIN_SCENE_RUNNING ? (size_t)TOCSIN_MAX(frames, 0) : 0;
    return *status;
}

tocsin_scene_status tocsin_scene_step(tocsin_scene *scene) {
    /* Another thread could swap the bank that a verb is reading, or update away the events. */
    tocsin_lock_engine(scene->engine);
    const tocsin_scene_status status = step(scene);
    tocsin_unlock_engine(scene->engine);
    return status;
}

void tocsin_scene_locate(const tocsin_scene *scene, tocsin_diagnostic *diagnostic) {
    if (!scene || !scene->running || diagnostic->file)
        return;
    diagnostic->file = scene->desc.path;
    diagnostic->line = scene->running->number;
    diagnostic->column = scene->running->column;
}

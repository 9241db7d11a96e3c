/* Plays for the designer, on an emitter of the studio's own, which also holds the page's parameters. */
#include "engine/api/audition.h"

#include "bank/cut.h"
#include "bank/inventory.h"
#include "base/text.h"
#include "engine/api/journal.h"
#include "engine/api/watch.h"
#include "studio/query.h"
#include "tocsin/load.h"

#include <math.h>
#include <string.h>

/* How much music is heard before the cue of a mix-in. */
#define RUN_UP_SECONDS 2.0
#define LOADING_PATIENCE_SECONDS 20.0
#define FARTHEST 1e6

enum {
    MOST_JOINED = 8, /* files of a mix-in that the page is told of */
    WAIT_MS = 5,
};

typedef struct audition {
    const tocsin_query *query;
    const char *name;
    tocsin_play_desc desc;
    tocsin_sound sound;
    double run_up_seconds;

    /* For a mix-in. */
    const char *guest;
    tocsin_cue cue;
    tocsin_sound guest_sound;
    bool is_loading;
    size_t joined_count;
    char joined[MOST_JOINED][512];
} audition;

/* ---- The game's thread ---- */

static void stop_all(tocsin_studio *studio, void *unused) {
    (void)unused;
    for (size_t i = 0; i < TOCSIN_MOST_AUDITIONS; i++)
        tocsin_stop(studio->engine, tocsin_on_sound(studio->auditions.sounds[i]), 0, TOCSIN_NOW);
}

void tocsin_audition_end(tocsin_studio *studio) {
    stop_all(studio, NULL);
    tocsin_emitter_destroy(studio->engine, studio->auditions.emitter);
    studio->auditions.emitter = (tocsin_emitter){0};
}

/* It takes the place of one that has ended, or else of the oldest. */
static void keep(tocsin_studio *studio, tocsin_sound sound) {
    if (!sound.id)
        return;
    tocsin_sound *sounds = studio->auditions.sounds;
    size_t gone = 0;
    while (gone < TOCSIN_MOST_AUDITIONS && tocsin_is_going(studio->engine, sounds[gone]))
        gone++;
    gone %= TOCSIN_MOST_AUDITIONS;
    if (tocsin_is_going(studio->engine, sounds[gone])) {
        const char *cut = tocsin_sound_group_name(studio->engine, sounds[gone]);
        tocsin_event_log_entry *entry = tocsin_event_log_add(studio, tocsin_get_clock(studio->engine).heard_frame, cut);
        entry->event = tocsin_event_name(TOCSIN_EVENT_END);
        entry->reason = "auditions";
    }
    tocsin_stop(studio->engine, tocsin_on_sound(sounds[gone]), 0, TOCSIN_NOW);
    memmove(&sounds[gone], &sounds[gone + 1], (TOCSIN_MOST_AUDITIONS - 1 - gone) * sizeof *sounds);
    sounds[TOCSIN_MOST_AUDITIONS - 1] = sound;
}

static const char *properties_of(const tocsin_query *query) {
    return tocsin_query_flag(query, "positioned") ? NULL : "positioned=no";
}

/* The page's `right` and `ahead` are from the first listener, or across a view and up it. */
static void steer(tocsin_studio *studio, void *argument) {
    const tocsin_query *query = ((audition *)argument)->query;
    tocsin_engine *engine = studio->engine;
    tocsin_studio_watch(studio);
    const tocsin_listener_info first = tocsin_get_listener_info(engine, 0);
    const tocsin_vec3 from = first.listener.position;
    const tocsin_vec3 across = first.listener.view.width > 0 ? (tocsin_vec3){1, 0, 0} : first.right;
    const tocsin_vec3 back = first.listener.view.width > 0 ? (tocsin_vec3){0, -1, 0} : first.back;
    const float right = (float)tocsin_query_number(query, "right", -FARTHEST, FARTHEST);
    const float ahead = (float)tocsin_query_number(query, "ahead", -FARTHEST, FARTHEST);
    const tocsin_vec3 position = {from.x + right * across.x - ahead * back.x,
                                  from.y + right * across.y - ahead * back.y,
                                  from.z + right * across.z - ahead * back.z};
    if (!studio->auditions.emitter.id)
        studio->auditions.emitter = tocsin_emitter_create(engine, position);
    tocsin_emitter_move(engine, studio->auditions.emitter, position);
    const cJSON *parameters = cJSON_GetObjectItemCaseSensitive(query->given, "parameters");
    for (const cJSON *item = cJSON_IsObject(parameters) ? parameters->child : NULL; item; item = item->next)
        if (studio->auditions.emitter.id && cJSON_IsNumber(item) &&
            tocsin_bank_find_parameter(tocsin_get_bank(engine), item->string))
            tocsin_set_parameter(engine, studio->auditions.emitter, item->string,
                                 (float)TOCSIN_CLAMP(item->valuedouble, -1e30, 1e30));
}

/* What is already playing goes into the world, or comes out of it, with the page's emitter. */
static void steer_all(tocsin_studio *studio, void *argument) {
    const tocsin_query *query = ((audition *)argument)->query;
    steer(studio, argument);
    for (size_t i = 0; tocsin_query_has(query, "positioned") && i < TOCSIN_MOST_AUDITIONS; i++)
        if (tocsin_is_going(studio->engine, studio->auditions.sounds[i]))
            tocsin_replace_properties(studio->engine, studio->auditions.sounds[i], properties_of(query));
}

/* The choice that plays the page's `file` in a group: the one at `part`, if the group has the file more than once. */
static tocsin_use find_take(const tocsin_bank *bank, const tocsin_query *query, const tocsin_entry *entry) {
    const tocsin_group *group = tocsin_bank_find_group(bank, entry->node->name);
    const tocsin_node *node = tocsin_node_find_part(entry->node, tocsin_query_text(query, "part"), NULL);
    tocsin_use found = {0};
    for (uint32_t i = 0; group && i < group->layer_count; i++) {
        const tocsin_layer *layer = &group->layers[i];
        for (const tocsin_choice *choice = layer->choices; choice < layer->choices + layer->choice_count; choice++)
            if (choice->file && tocsin_name_equals(choice->path, tocsin_query_text(query, "file")) &&
                (!found.choice || choice->node == node))
                found = (tocsin_use){choice, layer, entry};
    }
    return found;
}

/* Plays `file` from a little before `frame` of its `rate`, as the group `name` would if that has it. */
static tocsin_sound play_take(tocsin_engine *engine, const audition *job) {
    const tocsin_query *query = job->query;
    const tocsin_bank *bank = tocsin_get_bank(engine);
    const tocsin_entry *entry = tocsin_bank_entry(bank, TOCSIN_ELEMENT_GROUP, job->name);
    const tocsin_use take = entry ? find_take(bank, query, entry) : (tocsin_use){0};
    const uint32_t rate_hz = (uint32_t)tocsin_query_number(query, "rate", 1, INT32_MAX);
    const int64_t trimmed_frames =
        take.choice ? tocsin_file_time_frames(take.choice->properties->trim_start, rate_hz, 0) : 0;
    const double seconds = (double)(job->cue.frame - trimmed_frames) / rate_hz - job->run_up_seconds;
    tocsin_play_desc desc = job->desc;
    desc.offset_seconds = TOCSIN_CLAMP(seconds, 0, TOCSIN_MOST_SECONDS);
    return take.choice
               ? tocsin_play_choice(engine, tocsin_bank_find_group(bank, job->name), take.layer, take.choice, &desc)
               : tocsin_play(engine, tocsin_query_text(query, "file"), &desc);
}

static void play(tocsin_studio *studio, void *argument) {
    audition *job = argument;
    if (tocsin_query_flag(job->query, "alone"))
        stop_all(studio, NULL);
    steer(studio, job);
    job->desc.emitter = studio->auditions.emitter;
    const char *action = tocsin_query_text(job->query, "action");
    job->sound = *tocsin_query_text(job->query, "file") ? play_take(studio->engine, job)
                 : *action ? tocsin_play_action(studio->engine, job->name, action, &job->desc)
                           : tocsin_play(studio->engine, job->name, &job->desc);
    keep(studio, job->sound);
}

/* The music of a mix-in stands still until both are loaded, or what joins at its very start would be late. */
static void hold_music(tocsin_studio *studio, void *argument) {
    audition *job = argument;
    play(studio, job);
    tocsin_set_paused(studio->engine, tocsin_on_sound(job->sound), true, TOCSIN_NOW);
}

static void release_music(tocsin_studio *studio, void *argument) {
    const audition *job = argument;
    tocsin_set_paused(studio->engine, tocsin_on_sound(job->sound), false, TOCSIN_NOW);
}

static void poll_loading(tocsin_studio *studio, void *argument) {
    audition *job = argument;
    job->is_loading =
        tocsin_is_loading(studio->engine, job->sound) || tocsin_is_loading(studio->engine, job->guest_sound);
}

static void mix_in(tocsin_studio *studio, void *argument) {
    audition *job = argument;
    if (!tocsin_is_going(studio->engine, job->sound) || tocsin_is_loading(studio->engine, job->sound))
        return;
    tocsin_mix_in_desc desc = tocsin_mix_in_defaults();
    desc.play = job->desc;
    desc.place = &(tocsin_place){(double)job->cue.frame, 0, job->cue.id};
    tocsin_mix_in_as_cue(studio->engine, job->guest, job->sound, &desc, &job->cue, &job->guest_sound, NULL);
    keep(studio, job->guest_sound);
    for (const char *path = NULL; job->joined_count < MOST_JOINED &&
                                  (path = tocsin_sound_file_path(studio->engine, job->guest_sound, job->joined_count));)
        snprintf(job->joined[job->joined_count++], sizeof *job->joined, "%s", path);
}

/* ---- The server's threads ---- */

/* What is wrong is found here, so that it is told to the page and not to the game's log. */
static bool is_playable(tocsin_query *query, const char *name) {
    return tocsin_bank_find_group(query->bank, name) || tocsin_query_audio(query, name);
}

static bool prepare(tocsin_query *query, audition *job, tocsin_conditions *conditions) {
    *job = (audition){.query = query, .name = tocsin_query_text(query, "name"), .desc = tocsin_play_defaults()};
    job->desc.conditions = tocsin_query_text(query, "conditions");
    job->desc.properties = properties_of(query);
    job->cue = (tocsin_cue){.id = (uint32_t)tocsin_query_number(query, "id", 0, UINT32_MAX),
                            .frame = (int64_t)tocsin_query_number(query, "frame", 0, 0x1p40),
                            .label = tocsin_query_text(query, "label")};
    conditions->count = 0;
    if (tocsin_conditions_read(conditions, job->desc.conditions, &query->failure) != TOCSIN_OK)
        return false;
    const char *file = tocsin_query_text(query, "file");
    if (*file)
        return tocsin_query_audio(query, file) != NULL;
    if (*tocsin_query_text(query, "action"))
        return tocsin_bank_find_actor(query->bank, job->name) ||
               TOCSIN_REFUSE(query, "there is no actor \"%s\"", job->name);
    return is_playable(query, job->name);
}

bool tocsin_route_play(tocsin_query *query) {
    audition job;
    tocsin_conditions conditions;
    if (!prepare(query, &job, &conditions) || !tocsin_studio_ask(query->studio, play, &job, &query->failure))
        return false;
    cJSON_AddBoolToObject(query->reply, "began", job.sound.id != 0);
    return true;
}

bool tocsin_route_steer(tocsin_query *query) {
    return tocsin_studio_ask(query->studio, steer_all, &(audition){.query = query}, &query->failure);
}

bool tocsin_route_stop(tocsin_query *query) {
    return tocsin_studio_ask(query->studio, stop_all, NULL, &query->failure);
}

/* The waiting is done here, because the game's thread must not wait for the disk. */
static bool await_loading(tocsin_query *query, audition *job) {
    for (const double began = tocsin_wall_seconds(); tocsin_wall_seconds() - began < LOADING_PATIENCE_SECONDS;
         tocsin_sleep_ms(WAIT_MS)) {
        if (!tocsin_studio_ask(query->studio, poll_loading, job, &query->failure))
            return false;
        if (!job->is_loading)
            return true;
    }
    return TOCSIN_REFUSE(query, "the files took too long to load");
}

/* A group whose files name cues must have one for this cue. */
static bool fits_cue(tocsin_query *query, const audition *job, const tocsin_conditions *conditions) {
    const tocsin_group *group = tocsin_bank_find_group(query->bank, job->guest);
    if (!group || !tocsin_group_names_cue(group, conditions, NULL) ||
        tocsin_group_names_cue(group, conditions, &job->cue))
        return true;
    const char *label = job->cue.label;
    return TOCSIN_REFUSE(query, "no file of \"%s\" names cue %lu%s%s%s, so the game would mix nothing in there",
                         group->name, (unsigned long)job->cue.id, *label ? " \"" : "", label, *label ? "\"" : "");
}

/* Plays `file` from a little before the cue that `id`, `label` and `frame` describe, and mixes `guest` in there. */
bool tocsin_route_mix_in(tocsin_query *query) {
    audition job;
    tocsin_conditions conditions;
    if (!prepare(query, &job, &conditions))
        return false;
    job.guest = tocsin_query_text(query, "guest");
    job.run_up_seconds = RUN_UP_SECONDS;
    if (!is_playable(query, job.guest) || !fits_cue(query, &job, &conditions) ||
        !tocsin_studio_ask(query->studio, hold_music, &job, &query->failure))
        return false;
    const bool is_ready = await_loading(query, &job) &&
                          tocsin_studio_ask(query->studio, mix_in, &job, &query->failure) && await_loading(query, &job);
    if (!tocsin_studio_ask(query->studio, release_music, &job, &query->failure) || !is_ready)
        return false;
    cJSON *joined = cJSON_AddArrayToObject(query->reply, "joined");
    for (size_t i = 0; i < job.joined_count; i++)
        tocsin_json_append_text(joined, job.joined[i]);
    return true;
}

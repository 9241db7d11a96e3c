/* Plays for the designer, on an emitter of the studio's own, which also holds the page's parameters. */
#include "bank/cut.h"
#include "engine/engine.h"
#include "studio/query.h"
#include "tocsin/music.h"

#include <math.h>
#include <string.h>

/* How much music is heard before the cue of a mix-in. */
#define RUN_UP_SECONDS 2.0
#define FARTHEST 1e6

enum {
    MOST_WAITS_FOR_MUSIC = 200,
    WAIT_MS = 10,
};

typedef struct audition {
    const tocsin_query *query;
    const char *name;
    tocsin_play_desc desc;
    tocsin_sound sound;
    /* For a mix-in. */
    tocsin_place place;
    bool is_over;
    tocsin_result result;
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
    while (gone < TOCSIN_MOST_AUDITIONS && tocsin_is_playing(studio->engine, sounds[gone]))
        gone++;
    gone %= TOCSIN_MOST_AUDITIONS;
    tocsin_stop(studio->engine, tocsin_on_sound(sounds[gone]), 0, TOCSIN_NOW);
    memmove(&sounds[gone], &sounds[gone + 1], (TOCSIN_MOST_AUDITIONS - 1 - gone) * sizeof *sounds);
    sounds[TOCSIN_MOST_AUDITIONS - 1] = sound;
}

/* The page's `right` and `ahead` are from the first listener, or across a view and up it. */
static void steer(tocsin_studio *studio, void *argument) {
    const tocsin_query *query = ((audition *)argument)->query;
    tocsin_engine *engine = studio->engine;
    tocsin_studio_watch(studio);
    const tocsin_ear *ear = &engine->ears[0];
    const tocsin_vec3 from = ear->listener.position;
    const tocsin_vec3 across = ear->listener.view.width > 0 ? (tocsin_vec3){1, 0, 0} : ear->right;
    const tocsin_vec3 back = ear->listener.view.width > 0 ? (tocsin_vec3){0, -1, 0} : ear->back;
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
            tocsin_bank_find_parameter(engine->binding->bank, item->string))
            tocsin_set_parameter(engine, studio->auditions.emitter, item->string,
                                 (float)TOCSIN_CLAMP(item->valuedouble, -1e30, 1e30));
}

static void play(tocsin_studio *studio, void *argument) {
    audition *job = argument;
    if (tocsin_query_flag(job->query, "alone"))
        stop_all(studio, NULL);
    steer(studio, job);
    job->desc.emitter = studio->auditions.emitter;
    const char *action = tocsin_query_text(job->query, "action");
    job->sound = *action ? tocsin_play_action(studio->engine, job->name, action, &job->desc)
                         : tocsin_play(studio->engine, job->name, &job->desc);
    keep(studio, job->sound);
}

/* Until the music has begun, tocsin_mix_in would keep the game waiting for the loader. */
static void mix_in(tocsin_studio *studio, void *argument) {
    audition *job = argument;
    tocsin_position position;
    job->is_over = !tocsin_is_playing(studio->engine, job->sound);
    if (!tocsin_get_position(studio->engine, job->sound, &position))
        return;
    tocsin_mix_in_desc desc = tocsin_mix_in_defaults();
    desc.play = job->desc;
    desc.place = &job->place;
    tocsin_sound sound = {0};
    job->result = tocsin_mix_in(studio->engine, job->name, job->sound, &desc, &sound, NULL);
    job->is_over = true;
    keep(studio, sound);
}

/* ---- The server's threads ---- */

/* What is wrong is found here, so that it is told to the page and not to the game's log. */
static bool is_playable(tocsin_query *query, const char *name) {
    if (*tocsin_query_text(query, "action"))
        return tocsin_bank_find_actor(query->bank, name) || TOCSIN_REFUSE(query, "there is no actor \"%s\"", name);
    return tocsin_bank_find_group(query->bank, name) || tocsin_query_audio(query, name);
}

static bool prepare(tocsin_query *query, audition *job) {
    *job = (audition){.query = query, .name = tocsin_query_text(query, "name"), .desc = tocsin_play_defaults()};
    job->desc.conditions = tocsin_query_text(query, "conditions");
    job->desc.properties = tocsin_query_flag(query, "positioned") ? NULL : "positioned=no";
    job->desc.offset_seconds = tocsin_query_number(query, "offset", 0, TOCSIN_MOST_SECONDS);
    tocsin_conditions conditions;
    conditions.count = 0;
    return is_playable(query, job->name) &&
           tocsin_conditions_read(&conditions, job->desc.conditions, &query->failure) == TOCSIN_OK;
}

bool tocsin_route_play(tocsin_query *query) {
    audition job;
    if (!prepare(query, &job) || !tocsin_studio_ask(query->studio, play, &job, &query->failure))
        return false;
    cJSON_AddBoolToObject(query->reply, "began", job.sound.id != 0);
    return true;
}

bool tocsin_route_steer(tocsin_query *query) {
    return tocsin_studio_ask(query->studio, steer, &(audition){.query = query}, &query->failure);
}

bool tocsin_route_stop(tocsin_query *query) {
    return tocsin_studio_ask(query->studio, stop_all, NULL, &query->failure);
}

/* Plays `name` from a little before the cue `id`, which is at `frame` of its `rate`, and mixes `guest` in there. */
bool tocsin_route_mix_in(tocsin_query *query) {
    audition job;
    const char *guest = tocsin_query_text(query, "guest");
    if (!prepare(query, &job) || !is_playable(query, guest))
        return false;
    const uint32_t rate_hz = (uint32_t)tocsin_query_number(query, "rate", 1, INT32_MAX);
    job.place = (tocsin_place){tocsin_query_number(query, "frame", 0, 0x1p40), 0,
                               (uint32_t)tocsin_query_number(query, "id", 0, UINT32_MAX)};
    const tocsin_group *group = tocsin_bank_find_group(query->bank, job.name);
    const tocsin_choice *first =
        group && group->layer_count && group->layers->choice_count ? group->layers->choices : NULL;
    const int64_t trimmed_frames = first ? tocsin_file_time_frames(first->properties->trim_start, rate_hz, 0) : 0;
    job.desc.offset_seconds = fmax(0, (job.place.frame - (double)trimmed_frames) / rate_hz - RUN_UP_SECONDS);
    if (!tocsin_studio_ask(query->studio, play, &job, &query->failure))
        return false;
    job.name = guest;
    job.result = TOCSIN_ERROR_NOT_FOUND;
    for (int waits = 0; !job.is_over && waits < MOST_WAITS_FOR_MUSIC; waits++) {
        tocsin_sleep_ms(WAIT_MS);
        if (!tocsin_studio_ask(query->studio, mix_in, &job, &query->failure))
            return false;
    }
    return job.result == TOCSIN_OK || TOCSIN_REFUSE(query, "the music did not begin, so nothing was mixed in");
}

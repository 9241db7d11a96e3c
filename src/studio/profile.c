/* The pulse that an open page asks for: meters, load, voices and the log. The game's thread only copies; the JSON is
 * made on the server's. */
#include "engine/api/watch.h"
#include "studio/query.h"
#include "studio/rules.h"
#include "tocsin/load.h"
#include "tocsin/play.h"

#include <math.h>
#include <string.h>

enum {
    MOST_LISTED = 2048, /* of voices, and of emitters */
    MOST_ENTRIES = 512, /* in one pulse */
    MOST_WAIT_MS = 500,
};

typedef struct pulse {
    bool wants_voices;
    uint64_t first_entry;

    tocsin_bank *bank; /* keeps the names alive */
    tocsin_stats stats;
    tocsin_clock clock;
    tocsin_listener_info listeners[TOCSIN_MAX_LISTENERS];
    tocsin_render_times times;
    uint64_t logged, missed;
    size_t voice_count, emitter_count, entry_count, playhead_count, audition_count;
    float peaks[TOCSIN_MAX_BUSES];
    struct {
        double frame;
        char file[512];
    } playheads[TOCSIN_MOST_AUDITIONS];
    tocsin_voice_info voices[MOST_LISTED];
    tocsin_vec3 emitters[MOST_LISTED];
    tocsin_event_log_entry entries[MOST_ENTRIES];
} pulse;

/* ---- The game's thread ---- */

static void copy_text(char *to, size_t bytes, const char *text) {
    const size_t length = TOCSIN_MIN(strlen(text), bytes - 1);
    memcpy(to, text, length);
    to[length] = '\0';
}

static bool is_mishap(const tocsin_event *event) {
    return event->kind == TOCSIN_EVENT_LATE || event->kind == TOCSIN_EVENT_STARVED ||
           (event->reason != TOCSIN_REASON_NONE &&
            (event->kind != TOCSIN_EVENT_END || event->reason != TOCSIN_REASON_STOPPED));
}

tocsin_event_log_entry *tocsin_event_log_add(tocsin_studio *studio, int64_t frame, const char *group) {
    tocsin_event_log_entry *entry = &studio->log[studio->logged++ % TOCSIN_EVENT_LOG_ENTRIES];
    entry->frame = frame;
    copy_text(entry->group, sizeof entry->group, group);
    *entry->file = *entry->properties = '\0';
    return entry;
}

void tocsin_event_log_collect(tocsin_studio *studio) {
    size_t count = 0;
    const tocsin_event *events = tocsin_get_events(studio->engine, &count);
    for (size_t i = 0; i < count; i++) {
        if (!is_mishap(&events[i]))
            continue;
        tocsin_event_log_entry *entry = tocsin_event_log_add(studio, events[i].frame, events[i].group);
        entry->event = tocsin_event_name(events[i].kind);
        entry->reason = tocsin_reason_name(events[i].reason);
        copy_text(entry->file, sizeof entry->file, events[i].file);
        copy_text(entry->properties, sizeof entry->properties, tocsin_event_properties(studio->engine, i));
    }
}

static void take_log(const tocsin_studio *studio, pulse *job) {
    const uint64_t oldest = studio->logged > TOCSIN_EVENT_LOG_ENTRIES ? studio->logged - TOCSIN_EVENT_LOG_ENTRIES : 0;
    const uint64_t first = TOCSIN_CLAMP(job->first_entry, oldest, studio->logged);
    job->missed = first > job->first_entry ? first - job->first_entry : 0;
    job->first_entry = first;
    job->logged = studio->logged;
    job->entry_count = (size_t)TOCSIN_MIN(studio->logged - first, MOST_ENTRIES);
    for (size_t i = 0; i < job->entry_count; i++)
        job->entries[i] = studio->log[(first + i) % TOCSIN_EVENT_LOG_ENTRIES];
}

static void take_auditions(const tocsin_studio *studio, pulse *job) {
    for (size_t i = 0; i < TOCSIN_MOST_AUDITIONS; i++) {
        tocsin_position position;
        job->audition_count += tocsin_is_playing(studio->engine, studio->auditions.sounds[i]);
        if (tocsin_get_position(studio->engine, studio->auditions.sounds[i], &position)) {
            job->playheads[job->playhead_count].frame = position.frame;
            copy_text(job->playheads[job->playhead_count++].file, sizeof job->playheads->file, position.file);
        }
    }
}

static void take(tocsin_studio *studio, void *argument) {
    pulse *job = argument;
    tocsin_engine *engine = studio->engine;
    tocsin_studio_watch(studio);
    job->bank = tocsin_bank_retain(tocsin_get_bank(engine));
    job->stats = tocsin_get_stats(engine);
    job->clock = tocsin_get_clock(engine);
    for (uint32_t i = 0; i < TOCSIN_MAX_LISTENERS; i++)
        job->listeners[i] = tocsin_get_listener_info(engine, i);
    job->times = tocsin_get_render_times(engine);
    for (size_t i = 0; i < job->bank->bus_count; i++)
        job->peaks[i] = tocsin_take_bus_peak(engine, i);
    if (job->wants_voices) {
        job->voice_count = tocsin_list_voices(engine, job->voices, MOST_LISTED);
        job->emitter_count = tocsin_list_emitters(engine, job->emitters, MOST_LISTED);
    }
    take_auditions(studio, job);
    take_log(studio, job);
}

/* ---- The server's threads ---- */

static float dot(tocsin_vec3 a, tocsin_vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

/* As the map shows it: from the first listener, to its right and ahead, or across its view and up. */
static void add_position(const pulse *job, cJSON *item, tocsin_vec3 position, bool is_relative) {
    const tocsin_listener_info *info = &job->listeners[0];
    const tocsin_vec3 from = is_relative ? (tocsin_vec3){0} : info->listener.position;
    const tocsin_vec3 offset = {position.x - from.x, position.y - from.y, position.z - from.z};
    const bool is_view = info->listener.view.width > 0;
    const double right = is_view || is_relative ? offset.x : dot(offset, info->right);
    const double ahead = is_view ? offset.y : is_relative ? -offset.z : -dot(offset, info->back);
    cJSON_AddNumberToObject(item, "right", round(right * 100) / 100);
    cJSON_AddNumberToObject(item, "ahead", round(ahead * 100) / 100);
}

static void add_space(const pulse *job, cJSON *reply) {
    cJSON *voices = cJSON_AddArrayToObject(reply, "voices");
    for (const tocsin_voice_info *voice = job->voices; voice < job->voices + job->voice_count; voice++) {
        cJSON *item = tocsin_json_append(voices);
        cJSON_AddStringToObject(item, "group", voice->group);
        cJSON_AddStringToObject(item, "file", voice->file);
        cJSON_AddStringToObject(item, "bus", voice->bus);
        cJSON_AddNumberToObject(item, "gain", round(voice->gain * 1e5) / 1e5);
        cJSON_AddNumberToObject(item, "priority", voice->priority);
        cJSON_AddBoolToObject(item, "is_virtual", voice->is_virtual);
        if (voice->is_located)
            add_position(job, item, voice->position, voice->is_relative);
    }
    cJSON *emitters = cJSON_AddArrayToObject(reply, "emitters");
    for (size_t i = 0; i < job->emitter_count; i++)
        add_position(job, tocsin_json_append(emitters), job->emitters[i], false);
    cJSON *listeners = cJSON_AddArrayToObject(reply, "listeners");
    for (const tocsin_listener_info *info = job->listeners; info < job->listeners + TOCSIN_MAX_LISTENERS; info++) {
        cJSON *item = info->exists ? tocsin_json_append(listeners) : NULL;
        add_position(job, item, info->listener.position, false);
        cJSON_AddNumberToObject(item, "width", info->listener.view.width);
        cJSON_AddNumberToObject(item, "height", info->listener.view.height);
    }
}

static void add_buses(const pulse *job, cJSON *reply) {
    cJSON *buses = cJSON_AddArrayToObject(reply, "buses");
    for (size_t i = 0; i < job->bank->bus_count; i++) {
        const tocsin_bus *bus = &job->bank->buses[i];
        cJSON *item = tocsin_json_append(buses);
        cJSON_AddStringToObject(item, "name", bus->name);
        cJSON_AddStringToObject(item, "parent", bus->parent ? bus->parent->name : "");
        cJSON_AddNumberToObject(item, "gain", bus->levels[TOCSIN_LEVEL_GAIN]);
        cJSON_AddNumberToObject(item, "peak", job->peaks[i]);
    }
}

static void add_log(const pulse *job, cJSON *reply) {
    cJSON *log = cJSON_AddArrayToObject(reply, "log");
    for (const tocsin_event_log_entry *entry = job->entries; entry < job->entries + job->entry_count; entry++) {
        cJSON *item = tocsin_json_append(log);
        cJSON_AddNumberToObject(item, "frame", (double)entry->frame);
        cJSON_AddStringToObject(item, "event", entry->event);
        cJSON_AddStringToObject(item, "reason", entry->reason);
        cJSON_AddStringToObject(item, "group", entry->group);
        cJSON_AddStringToObject(item, "file", entry->file);
        tocsin_json_rule(item, job->bank, entry);
    }
    cJSON *playheads = cJSON_AddArrayToObject(reply, "playheads");
    for (size_t i = 0; i < job->playhead_count; i++) {
        cJSON *item = tocsin_json_append(playheads);
        cJSON_AddStringToObject(item, "file", job->playheads[i].file);
        cJSON_AddNumberToObject(item, "frame", job->playheads[i].frame);
    }
}

static void add_figures(const tocsin_studio *studio, const pulse *job, cJSON *reply) {
    const tocsin_engine_desc *desc = tocsin_get_desc(studio->engine);
    const struct {
        const char *name;
        double value;
    } figures[] = {
        {"revision", TOCSIN_LOAD(&studio->revision)},
        {"sources_revision", TOCSIN_LOAD(&studio->sources_revision)},
        {"rate", desc->rate_hz},
        {"most_voices", desc->voices},
        {"most_auditions", TOCSIN_MOST_AUDITIONS},
        {"frame", (double)job->clock.heard_frame},
        {"real_voices", job->stats.real_voices},
        {"virtual_voices", job->stats.virtual_voices},
        {"streams", job->stats.streams},
        {"clips", job->stats.clips},
        {"clip_bytes", (double)job->stats.clip_bytes},
        {"busy_ns", (double)job->times.busy_ns},
        {"timed_frames", (double)job->times.timed_frames},
        {"underruns", (double)job->times.underruns},
        {"auditions", (double)job->audition_count},
        {"next_entry", (double)(job->first_entry + job->entry_count)},
        {"logged", (double)job->logged},
        {"missed", (double)job->missed},
    };
    for (size_t i = 0; i < TOCSIN_COUNT(figures); i++)
        cJSON_AddNumberToObject(reply, figures[i].name, figures[i].value);
    cJSON_AddBoolToObject(reply, "is_rendering", !job->clock.wall_clock);
}

/* The server does the waiting between pulses, because a browser slows the timers of a page that is behind the game. */
bool tocsin_route_pulse(tocsin_query *query) {
    pulse *job = tocsin_reallocate(NULL, NULL, 1, sizeof *job);
    if (!job)
        return !tocsin_failure_memory(&query->failure);
    memset(job, 0, offsetof(pulse, peaks));
    job->wants_voices = tocsin_query_flag(query, "voices");
    job->first_entry = (uint64_t)tocsin_query_number(query, "next_entry", 0, 0x1p53);
    tocsin_sleep_ms((uint32_t)tocsin_query_number(query, "wait_ms", 0, MOST_WAIT_MS));
    const bool is_taken = tocsin_studio_ask(query->studio, take, job, &query->failure);
    if (is_taken) {
        add_figures(query->studio, job, query->reply);
        add_buses(job, query->reply);
        add_space(job, query->reply);
        add_log(job, query->reply);
    }
    tocsin_bank_release(job->bank);
    tocsin_free(NULL, job);
    return is_taken;
}

#include "event_log.h"

#include "cli.h"
#include "json.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef TOCSIN_HAVE_CJSON
#include <cJSON.h>

/* As a double, 0.1F would be written 0.10000000149011612. */
static bool add_float(cJSON *object, const char *name, float value) {
    char text[32];
    for (int digits = 6; digits <= 9; digits++)
        if (snprintf(text, sizeof text, "%.*g", digits, value) > 0 && strtof(text, NULL) == value)
            break;
    return cJSON_AddRawToObject(object, name, text);
}

static bool add_whole(cJSON *object, const char *name, int64_t value) {
    char text[32];
    snprintf(text, sizeof text, "%lld", (long long)value);
    return cJSON_AddRawToObject(object, name, text);
}

static bool add_details(cJSON *object, const tocsin_event *event) {
    switch (event->kind) {
    case TOCSIN_EVENT_START:
        return add_float(object, "gain", event->gain) && add_float(object, "pitch", event->pitch);
    case TOCSIN_EVENT_LATE:
        return add_whole(object, "frames", event->frames);
    case TOCSIN_EVENT_CUE:
        return add_whole(object, "id", event->cue_id) && cJSON_AddStringToObject(object, "label", event->text) &&
               add_whole(object, "pass", event->pass);
    case TOCSIN_EVENT_LOOP:
        return add_whole(object, "pass", event->pass);
    case TOCSIN_EVENT_BEAT:
    case TOCSIN_EVENT_BAR:
        return add_whole(object, "bar", event->bar) && add_whole(object, "beat", event->beat) &&
               add_whole(object, "pass", event->pass);
    case TOCSIN_EVENT_SHAKE:
        return add_float(object, "scale", event->gain) && add_whole(object, "frames", event->frames);
    case TOCSIN_EVENT_CAPTION:
        return cJSON_AddStringToObject(object, "text", event->text) &&
               cJSON_AddStringToObject(object, "speaker", event->speaker) &&
               add_whole(object, "frames", event->frames) && add_float(object, "x", event->direction.x) &&
               add_float(object, "y", event->direction.y) && add_float(object, "z", event->direction.z);
    default:
        return true;
    }
}

static bool append_line(cli_event_log *log, const char *line) {
    const size_t length = strlen(line);
    if (log->capacity - log->length <= length) {
        const size_t capacity = 2 * (log->capacity + length);
        char *text = realloc(log->text, capacity);
        if (!text)
            return false;
        log->text = text;
        log->capacity = capacity;
    }
    memcpy(log->text + log->length, line, length + 1);
    log->length += length;
    log->text[log->length++] = '\n';
    return true;
}

static bool add_event(cli_event_log *log, const tocsin_event *event) {
    cJSON *object = cJSON_CreateObject();
    const bool filled = add_whole(object, "frame", event->frame) &&
                        cJSON_AddStringToObject(object, "event", tocsin_event_name(event->kind)) &&
                        cJSON_AddStringToObject(object, "group", event->group) &&
                        (!*event->file || cJSON_AddStringToObject(object, "file", event->file)) &&
                        (event->reason == TOCSIN_REASON_NONE ||
                         cJSON_AddStringToObject(object, "reason", tocsin_reason_name(event->reason))) &&
                        add_details(object, event) &&
                        (!event->sound.id || add_whole(object, "sound", (int64_t)event->sound.id));
    char *line = filled ? cli_json_text(object) : NULL;
    const bool added = line && append_line(log, line);
    free(line);
    cJSON_Delete(object);
    return added;
}
#else
static bool add_event(cli_event_log *log, const tocsin_event *event) {
    (void)log;
    (void)event;
    return false;
}
#endif

void cli_event_log_collect(cli_event_log *log, const tocsin_engine *engine) {
    size_t count = 0;
    const tocsin_event *events = tocsin_get_events(engine, &count);
    for (size_t i = 0; i < count && !log->failed; i++)
        log->failed = !add_event(log, &events[i]);
}

static int write_log(const cli_event_log *log, const char *path) {
    if (log->failed)
        return cli_bad_data("%s: out of memory", path);
    FILE *file = cli_create_file(path);
    const bool written = file && (!log->length || fwrite(log->text, log->length, 1, file) == 1);
    if (!file || fclose(file) != 0 || !written)
        return cli_bad_data("%s: %s", path, strerror(errno));
    return CLI_OK;
}

int cli_event_log_close(cli_event_log *log, const char *path) {
    const int status = path ? write_log(log, path) : CLI_OK;
    free(log->text);
    *log = (cli_event_log){0};
    return status;
}

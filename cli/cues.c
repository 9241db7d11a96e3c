#include "cues.h"

#include "cli.h"
#include "json.h"

#include <stdio.h>
#include <stdlib.h>

void cli_print_cues(const tocsin_audio_info *info) {
    if (info->cue_count == 0) {
        printf("no cues\n");
        return;
    }
    printf("%6s %11s %11s %11s  label\n", "id", "frame", "seconds", "length");
    for (const tocsin_cue *cue = info->cues; cue < info->cues + info->cue_count; cue++) {
        printf("%6u %11lld %11.3f %11lld%s", cue->id, (long long)cue->frame, (double)cue->frame / info->rate_hz,
               (long long)cue->length_frames, cue->label[0] ? "  " : "");
        /* A label must not forge a row, or drive the terminal. */
        for (const char *c = cue->label; *c; c++)
            putchar((unsigned char)*c < ' ' ? ' ' : *c);
        printf("%s\n", cue->frame > info->frames ? "  (past the end)" : "");
    }
}

#ifdef TOCSIN_HAVE_CJSON

#include <cJSON.h>

static bool add_number(cJSON *object, const char *name, int64_t value) {
    return cJSON_AddNumberToObject(object, name, (double)value) != NULL;
}

static bool add_cues(cJSON *root, const tocsin_audio_info *info) {
    cJSON *cues = cJSON_AddArrayToObject(root, "cues");
    for (size_t i = 0; cues && i < info->cue_count; i++) {
        const tocsin_cue *cue = &info->cues[i];
        cJSON *item = cJSON_CreateObject();
        if (!cJSON_AddItemToArray(cues, item) || !add_number(item, "id", cue->id) ||
            !add_number(item, "frame", cue->frame) || !cJSON_AddStringToObject(item, "label", cue->label) ||
            !add_number(item, "length", cue->length_frames))
            return false;
    }
    return cues != NULL;
}

static bool add_loop(cJSON *root, const tocsin_audio_info *info) {
    if (info->loop_end_frame == 0)
        return cJSON_AddNullToObject(root, "loop") != NULL;
    cJSON *loop = cJSON_AddObjectToObject(root, "loop");
    return add_number(loop, "start", info->loop_start_frame) && add_number(loop, "end", info->loop_end_frame);
}

int cli_print_audio_json(const tocsin_audio_info *info, const cli_fact *facts, size_t fact_count) {
    cJSON *root = cJSON_CreateObject();
    bool whole = add_number(root, "rate", info->rate_hz) && add_number(root, "channels", info->stored_channels) &&
                 add_number(root, "frames", info->frames) && add_cues(root, info) && add_loop(root, info);
    for (size_t i = 0; i < fact_count; i++)
        whole = whole && add_number(root, facts[i].name, facts[i].value);
    char *text = whole ? cli_json_text(root) : NULL;
    cJSON_Delete(root);
    if (!text)
        return cli_bad_data("out of memory");
    printf("%s\n", text);
    free(text);
    return CLI_OK;
}

#else

int cli_print_audio_json(const tocsin_audio_info *info, const cli_fact *facts, size_t fact_count) {
    (void)info, (void)facts, (void)fact_count;
    return cli_bad_data("--json needs cJSON, which this build lacks");
}

#endif

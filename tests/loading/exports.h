/* The ways in which programs write an audio file. */
#ifndef TOCSIN_TESTS_EXPORTS_H
#define TOCSIN_TESTS_EXPORTS_H

#include "files/sources.h"

typedef enum export_style {
    HEADER_FIRST,       /* a WAV that claims its whole length from the start */
    HEADER_LAST,        /* zeroes stand in for its header */
    SIZES_LAST,         /* its header claims no samples */
    SIZES_UNKNOWN,      /* its header claims 4 GB */
    SIZES_AT_EACH_STEP, /* it is always a whole WAV, and grows */
    OGG,
    EXPORT_STYLES
} export_style;

enum {
    EXPORT_STEPS = 6,
    WAV_HEADER_BYTES = 44,
};

static inline const char *export_name(const char *stem, export_style style) {
    return text_of("%s%d.%s", stem, style, style == OGG ? "ogg" : "wav");
}

/* Puts take.wav and take.ogg, three seconds of a level, in a new folder. */
static inline const char *make_takes(double level) {
    static int16_t samples[3 * 48000];
    for (size_t i = 0; i < COUNT(samples); i++)
        samples[i] = (int16_t)(level * 32768);
    const char *folder = make_folder();
    write_wav(folder, "take.wav", 48000, 1, samples, COUNT(samples));
    shell(folder, "ffmpeg -nostdin -v error -i take.wav -c:a libvorbis -page_duration 100000 take.ogg");
    return folder;
}

static inline void put_size(char *bytes, size_t size) {
    for (int i = 0; i < 4; i++)
        bytes[i] = (char)(size >> 8 * i);
}

/* Writes a take over `name`, as it stands after that step of an export: empty at 0, and complete at EXPORT_STEPS. */
static inline void export_step(const char *takes, const char *folder, const char *name, export_style style, int step) {
    size_t bytes = 0;
    char *data = read_file(text_of("%s/take.%s", takes, style == OGG ? "ogg" : "wav"), &bytes);
    if (step < EXPORT_STEPS) {
        bytes = bytes * (size_t)step / EXPORT_STEPS & ~(size_t)1;
        if (style == HEADER_LAST)
            memset(data, 0, WAV_HEADER_BYTES);
        if (style == SIZES_LAST || style == SIZES_UNKNOWN || style == SIZES_AT_EACH_STEP) {
            const size_t unknown = style == SIZES_LAST ? 0 : UINT32_MAX;
            put_size(data + 4, style == SIZES_AT_EACH_STEP ? bytes - 8 : unknown);
            put_size(data + WAV_HEADER_BYTES - 4, style == SIZES_AT_EACH_STEP ? bytes - WAV_HEADER_BYTES : unknown);
        }
    }
    write_bytes(folder, name, data, bytes);
    free(data);
}

#endif

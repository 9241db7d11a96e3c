#include "fuzz/bundle.h"

#include "support/support.h"

static tocsin_memory_file tone(const char *path) {
    static const char *wav;
    static size_t bytes;
    if (!wav) {
        int16_t samples[1102];
        for (size_t i = 0; i < COUNT(samples); i++)
            samples[i] = (int16_t)(8000 * sin((double)i / 5));
        wav = read_file(write_wav(make_folder(), "tone.wav", 22050, 1, samples, COUNT(samples)), &bytes);
    }
    return (tocsin_memory_file){path, wav, bytes};
}

void bundle_parse(bundle *parsed, const void *data, size_t bytes) {
    const size_t mark_bytes = strlen(BUNDLE_MARK);
    parsed->count = 0;
    for (const char *line = data, *end = line + bytes, *next = NULL; line < end; line = next) {
        const char *newline = memchr(line, '\n', (size_t)(end - line));
        next = newline ? newline + 1 : end;
        const size_t length = (size_t)(next - line);
        if (length > mark_bytes && memcmp(line, BUNDLE_MARK, mark_bytes) == 0 && parsed->count < COUNT(parsed->files)) {
            char *path = parsed->paths[parsed->count];
            snprintf(path, sizeof parsed->paths[0], "%.*s", (int)(length - mark_bytes - 1), line + mark_bytes);
            parsed->files[parsed->count++] = (tocsin_memory_file){path, next, 0};
        } else if (parsed->count) {
            parsed->files[parsed->count - 1].bytes += length;
        }
    }
    for (tocsin_memory_file *file = parsed->files; file < parsed->files + parsed->count; file++) {
        const char *extension = strrchr(file->path, '.');
        if (!file->bytes && extension && strcmp(extension, ".wav") == 0)
            *file = tone(file->path);
    }
}

const bundle *bundle_sample(const char *name) {
    static bundle parsed;
    static char *text;
    size_t bytes = 0;
    free(text);
    text = read_file(text_of("%s%s.txt", SAMPLES, name), &bytes);
    bundle_parse(&parsed, text, bytes);
    return &parsed;
}

const char *bundle_write(const bundle *parsed, const char *folder) {
    for (size_t i = 0; i < parsed->count; i++)
        write_bytes(folder, parsed->files[i].path, parsed->files[i].data, parsed->files[i].bytes);
    return folder;
}

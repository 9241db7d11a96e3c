/* tocsin_synth SET FOLDER               writes a set's WAV files into a folder that exists
 * tocsin_synth embed FILE.c DEMO ORDER  writes the village, with the texts in the folder DEMO, as C for a machine
 *                                       whose byte order is `little` or `big` */
#include "synth.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct buffer {
    uint8_t data[1 << 20];
    size_t bytes;
} buffer;

static void require(bool condition, const char *subject) {
    if (!condition) {
        perror(subject);
        exit(1);
    }
}

static FILE *open_file(const char *folder, const char *name, const char *extension, const char *mode) {
    char path[4096];
    snprintf(path, sizeof path, "%s%s%s%s", folder, *name ? "/" : "", name, extension);
    FILE *file = fopen(path, mode);
    require(file, path);
    return file;
}

static void put(buffer *file, size_t value, int bytes) {
    if (file->bytes + (size_t)bytes > sizeof file->data) {
        fputs("a sound is too long for the synthesiser's buffer\n", stderr);
        exit(1);
    }
    for (int i = 0; i < bytes; i++)
        file->data[file->bytes++] = (uint8_t)(value >> 8 * i);
}

static void put_text(buffer *file, const char *text) {
    while (*text)
        put(file, (uint8_t)*text++, 1);
}

static size_t begin_chunk(buffer *file, const char *name) {
    put_text(file, name);
    put(file, 0, 4);
    return file->bytes;
}

static void end_chunk(buffer *file, size_t start) {
    const size_t end = file->bytes;
    file->bytes = start - 4;
    put(file, end - start, 4);
    file->bytes = end;
    put(file, 0, (int)(end & 1));
}

static void put_cues(buffer *file, const sound *made) {
    size_t count = 0;
    while (made->cue_labels[count])
        count++;
    if (!count)
        return;
    const size_t cues = begin_chunk(file, "cue ");
    put(file, count, 4);
    for (size_t i = 0; i < count; i++) {
        put(file, i + 1, 4);
        put(file, made->cue_frames[i], 4);
        put_text(file, "data");
        put(file, 0, 4);
        put(file, 0, 4);
        put(file, made->cue_frames[i], 4);
    }
    end_chunk(file, cues);
    const size_t list = begin_chunk(file, "LIST");
    put_text(file, "adtl");
    for (size_t i = 0; i < count; i++) {
        const size_t label = begin_chunk(file, "labl");
        put(file, i + 1, 4);
        put_text(file, made->cue_labels[i]);
        put(file, 0, 1);
        end_chunk(file, label);
    }
    end_chunk(file, list);
}

/* Every file peaks at -3 dB, and one that does not loop fades over its last tenth. */
static void put_samples(buffer *file, const sound *made) {
    double peak = 0;
    for (size_t i = 0; i < made->frames; i++)
        peak = fmax(peak, fabs(made->samples[i]));
    const double fade_frames = fmin((double)made->frames / 10, (double)frames_in(0.1));
    for (size_t i = 0; i < made->frames; i++) {
        const double fade = made->loops ? 1 : fmin((double)(made->frames - 1 - i) / fade_frames, 1);
        put(file, (uint16_t)lround(made->samples[i] / peak * fade * 23197), 2);
    }
}

static void make_wav(buffer *file, const recipe *wanted) {
    sound made = {.frames = frames_in(wanted->seconds), .loops = wanted->loops};
    made.samples = calloc(made.frames, sizeof *made.samples);
    require(made.samples, wanted->name);
    /* The name is the seed, which is what makes step_1 differ from step_2. */
    for (const char *letter = wanted->name; *letter; letter++)
        made.random.state = tocsin_hash_pair(made.random.state, (uint8_t)*letter);
    wanted->make(&made, wanted->text);

    file->bytes = 0;
    const size_t riff = begin_chunk(file, "RIFF");
    const size_t format = begin_chunk(file, "WAVEfmt ");
    put(file, 1, 2); /* PCM */
    put(file, 1, 2); /* channels */
    put(file, RATE_HZ, 4);
    put(file, RATE_HZ * sizeof(int16_t), 4);
    put(file, sizeof(int16_t), 2);
    put(file, 16, 2);
    end_chunk(file, format);
    const size_t data = begin_chunk(file, "data");
    put_samples(file, &made);
    end_chunk(file, data);
    put_cues(file, &made);
    end_chunk(file, riff);
    free(made.samples);
}

static void read_text(buffer *file, const char *folder, const char *name) {
    FILE *in = open_file(folder, name, "", "rb");
    file->bytes = fread(file->data, 1, sizeof file->data, in);
    require(feof(in), name);
    fclose(in);
}

/* Words of 64 bits compile several times as fast as bytes, and MSVC refuses long strings. A NUL follows the data. */
static void write_words(FILE *code, const buffer *file, bool big_endian) {
    fputs("(const uint64_t[]){", code);
    for (size_t at = 0; at <= file->bytes; at += 8) {
        uint64_t word = 0;
        for (size_t i = 0; i < 8 && at + i < file->bytes; i++)
            word |= (uint64_t)file->data[at + i] << 8 * (big_endian ? 7 - i : i);
        fprintf(code, "%s0x%" PRIx64 ",", at % 48 ? "" : "\n", word);
    }
    fputs("}", code);
}

static void write_entry(FILE *code, const char *name, const char *extension, const buffer *file, bool big_endian) {
    fprintf(code, "{\"%s%s\", ", name, extension);
    write_words(code, file, big_endian);
    fprintf(code, ", %lu},\n", (unsigned long)file->bytes);
}

static void embed(buffer *file, const char *path, const char *folder, bool big_endian) {
    static const char *const definitions[] = {"sounds/audio_class.xml", "sounds/audio_group.xml"};
    FILE *code = open_file(path, "", "", "w");
    fputs("/* Written by tocsin_synth. */\n#include \"demo.h\"\nstatic const tocsin_memory_file files[] = {\n", code);
    for (size_t i = 0; i < COUNT(definitions); i++) {
        read_text(file, folder, definitions[i]);
        write_entry(code, strchr(definitions[i], '/') + 1, "", file, big_endian);
    }
    for (const recipe *wanted = village_recipes; wanted->name; wanted++) {
        make_wav(file, wanted);
        write_entry(code, wanted->name, ".wav", file, big_endian);
    }
    fputs("};\nstatic const void *const scene = ", code);
    read_text(file, folder, "village.scene");
    write_words(code, file, big_endian);
    fputs(";\nconst char *tocsin_demo_scene(void) { return scene; }\n"
          "tocsin_source_desc tocsin_demo_source(void) {\n"
          "    return (tocsin_source_desc){\"sounds\", files, .file_count = sizeof files / sizeof *files};\n}\n",
          code);
    require(!ferror(code) && fclose(code) == 0, path);
}

static void write_set(buffer *file, const recipe *wanted, const char *folder) {
    for (; wanted->name; wanted++) {
        make_wav(file, wanted);
        FILE *out = open_file(folder, wanted->name, ".wav", "wb");
        require(fwrite(file->data, 1, file->bytes, out) == file->bytes && fclose(out) == 0, wanted->name);
    }
}

int main(int count, char **words) {
    static const struct {
        const char *name;
        const recipe *recipes;
    } sets[] = {{"village", village_recipes}, {"strategy", strategy_recipes}, {"crypt", crypt_recipes}};
    static buffer file;
    if (count == 5 && strcmp(words[1], "embed") == 0) {
        embed(&file, words[2], words[3], strcmp(words[4], "big") == 0);
        return 0;
    }
    for (size_t i = 0; count == 3 && i < COUNT(sets); i++) {
        if (strcmp(words[1], sets[i].name) == 0) {
            write_set(&file, sets[i].recipes, words[2]);
            return 0;
        }
    }
    fputs("usage: tocsin_synth village|strategy|crypt FOLDER\n", stderr);
    return 2;
}

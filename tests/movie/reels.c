#include "reels.h"

#include <libavutil/intreadwrite.h>

#define FRAMES_A_PICTURE (REEL_RATE_HZ / REEL_PICTURE_RATE)

typedef struct tape {
    uint8_t *bytes;
    size_t bits;
} tape;

static tape new_tape(size_t most_bytes) {
    const tape made = {calloc(most_bytes, 1), 0};
    assert_non_null(made.bytes);
    return made;
}

static size_t length(const tape *self) {
    return self->bits / 8;
}

/* The lowest bit first, which for whole bytes is little-endian. */
static void put(tape *self, size_t value, int bits) {
    for (int i = 0; i < bits; i++, self->bits++)
        self->bytes[length(self)] |= (uint8_t)((value >> i & 1) << self->bits % 8);
}

static void put_big(tape *self, size_t value, int bytes) {
    while (bytes--)
        put(self, value >> 8 * bytes, 8);
}

static void put_text(tape *self, const char *text) {
    while (*text)
        put(self, (uint8_t)*text++, 8);
}

static void put_words(tape *self, const size_t *words, size_t count) {
    for (size_t i = 0; i < count; i++)
        put(self, words[i], 32);
}
#define PUT_WORDS(self, ...) put_words(self, (const size_t[]){__VA_ARGS__}, COUNT(((const size_t[]){__VA_ARGS__})))

static void align(tape *self, size_t bits) {
    self->bits = (self->bits + bits - 1) / bits * bits;
}

static const char *kept(const char *path) {
    static char paths[256][256];
    static size_t count;
    assert_true(count < COUNT(paths));
    snprintf(paths[count], sizeof paths[0], "%s", path);
    return paths[count++];
}

static const char *save(tape *self, const char *folder, const char *name) {
    const char *path = kept(write_bytes(folder, name, self->bytes, length(self)));
    free(self->bytes);
    return path;
}

/* Returns where the chunk's content starts. */
static size_t begin(tape *self, const char *id, const char *list) {
    put_text(self, id);
    put(self, 0, 32);
    const size_t start = length(self);
    put_text(self, list);
    return start;
}

static void end(tape *self, size_t start) {
    AV_WL32(self->bytes + start - 4, length(self) - start);
    align(self, 16);
}

/* One strip, with a codebook of three flat blocks. */
static void put_cinepak(tape *self, const reel *plan, size_t width, size_t height, int number) {
    const size_t blocks = width / 4 * (height / 4), strip_bytes = 12 + 22 + 4 + blocks;
    const int red = (int)(plan->rgb >> 16), green = (int)(plan->rgb >> 8 & 255), blue = (int)(plan->rgb & 255);
    const int luma = (2 * red + 4 * green + blue) / 7;
    const int book[3][3] = {{number / 256, 0, 0}, {number % 256, 0, 0}, {luma, (blue - luma) / 2, (red - luma) / 2}};
    put_big(self, 10 + strip_bytes, 4);
    put_big(self, width << 16 | height, 4);
    put_big(self, number && number == plan->damaged ? 30000 : 1, 2);
    put_big(self, 0x10000000 | strip_bytes, 4);
    put_big(self, 0, 4);
    put_big(self, height << 16 | width, 4);
    put_big(self, 0x22000000 | 22, 4);
    for (size_t entry = 0; entry < 3; entry++)
        for (size_t i = 0; i < 6; i++)
            put(self, (size_t)book[entry][i < 4 ? 0 : i - 3], 8);
    put_big(self, 0x32000000 | (4 + blocks), 4);
    for (size_t i = 0; i < blocks; i++)
        put(self, i < 2 ? i : 2, 8);
}

static void put_stream_list(tape *self, const char *type, const size_t header[12], const size_t *format, size_t words) {
    const size_t list = begin(self, "LIST", "strl");
    size_t chunk = begin(self, "strh", type);
    put_words(self, header, 12);
    end(self, chunk);
    chunk = begin(self, "strf", "");
    put_words(self, format, words);
    end(self, chunk);
    end(self, list);
}

static void put_headers(tape *self, const reel *plan, size_t width, size_t height) {
    const size_t pictures = (size_t)plan->pictures, frames = (size_t)plan->sound_pictures * FRAMES_A_PICTURE;
    const size_t list = begin(self, "LIST", "hdrl"), chunk = begin(self, "avih", "");
    PUT_WORDS(self, 1000000 / REEL_PICTURE_RATE, 0, 0, plan->lacks_index ? 0 : 0x10, pictures, 0, frames ? 2 : 1, 0,
              width, height, 0, 0, 0, 0);
    end(self, chunk);
    put_stream_list(self, "vidscvid", (const size_t[12]){0, 0, 0, 1, REEL_PICTURE_RATE, 0, pictures},
                    (const size_t[10]){40, width, height, 24 << 16 | 1, AV_RL32("cvid")}, 10);
    const size_t first_frame = (size_t)plan->sound_start * FRAMES_A_PICTURE;
    if (frames)
        put_stream_list(self, "auds    ", (const size_t[12]){0, 0, 0, 1, REEL_RATE_HZ, first_frame, frames, 0, 0, 2},
                        (const size_t[4]){1 << 16 | 1, REEL_RATE_HZ, (size_t)REEL_RATE_HZ * 2, 16 << 16 | 2}, 4);
    end(self, list);
}

static void end_packet(tape *self, tape *index, size_t list, size_t start) {
    PUT_WORDS(index, AV_RL32(self->bytes + start - 8), 0x10, start - 8 - list, length(self) - start);
    end(self, start);
}

const char *write_reel(const char *folder, const char *name, reel plan) {
    const size_t width = plan.width ? (size_t)plan.width : 16, height = plan.height ? (size_t)plan.height : 8;
    const int sound_lag = plan.sound_comes_last ? plan.pictures : 0;
    const int steps = plan.pictures + plan.sound_pictures;
    tape file = new_tape(1024 + (size_t)steps * (2048 + width * height / 16)), index = new_tape((size_t)steps * 16);
    const size_t riff = begin(&file, "RIFF", "AVI ");
    put_headers(&file, &plan, width, height);
    const size_t list = begin(&file, "LIST", "movi");
    for (int step = 0; step < steps; step++) {
        if (step < plan.pictures) {
            const size_t start = begin(&file, "00dc", "");
            if (step < plan.empty_from || step >= plan.empty_to)
                put_cinepak(&file, &plan, width, height, step);
            end_packet(&file, &index, list, start);
        }
        if (step >= sound_lag && step - sound_lag < plan.sound_pictures) {
            const size_t start = begin(&file, "01wb", "");
            if ((step - sound_lag + plan.sound_start) % REEL_PICTURE_RATE)
                file.bits += (size_t)FRAMES_A_PICTURE * 16;
            while (length(&file) < start + (size_t)FRAMES_A_PICTURE * 2)
                put(&file, (size_t)(REEL_BEEP * 32768), 16);
            end_packet(&file, &index, list, start);
        }
    }
    end(&file, list);
    if (!plan.lacks_index) {
        const size_t start = begin(&file, "idx1", "");
        memcpy(file.bytes + start, index.bytes, length(&index));
        file.bits += index.bits;
        end(&file, start);
    }
    end(&file, riff);
    free(index.bytes);
    return save(&file, folder, name);
}

/* One block, filled with one value. Every Huffman tree is the first, whose codes are the nibbles themselves. */
static void put_bink_plane(tape *self, size_t value) {
    self->bits += (size_t)23 * 4;
    put(self, 1, 10); /* one block type: fill */
    put(self, 1 | 6 << 1, 5);
    self->bits += 9;
    put(self, 1, 10); /* one colour */
    put(self, 1 | value >> 4 << 1 | (value & 15) << 5, 9);
    self->bits += (size_t)6 * 10;
    align(self, 32);
}

const char *write_bink(const char *folder, int pictures) {
    const size_t count = (size_t)pictures, picture_bytes = 4 + 3 * 28, first = 44 + 4 * (count + 1);
    tape file = new_tape(4096);
    put_text(&file, "BIKi");
    PUT_WORDS(&file, first + count * picture_bytes - 8, count, picture_bytes, count, 8, 8, 10, 1, 0, 0);
    for (size_t i = 0; i <= count; i++)
        put(&file, (first + i * picture_bytes) | 1, 32);
    for (size_t i = 0; i < count; i++) {
        put(&file, 0, 32);
        for (size_t plane = 0; plane < 3; plane++)
            put_bink_plane(&file, plane ? 128 : 65 * i);
    }
    return save(&file, folder, "flat.bik");
}

const char *write_smacker(const char *folder, int pictures) {
    const size_t count = (size_t)pictures, frames = REEL_RATE_HZ / 10, tree_bytes = 16;
    tape file = new_tape(16384);
    put_text(&file, "SMK2");
    PUT_WORDS(&file, 8, 8, count, 100, 0, frames, 0, 0, 0, 0, 0, 0, tree_bytes, 0, 0, 0, 64);
    PUT_WORDS(&file, 1 << 30 | REEL_RATE_HZ, 0, 0, 0, 0, 0, 0, 0);
    for (size_t i = 0; i < count; i++)
        put(&file, 8 + 4 + frames + 4, 32);
    for (size_t i = 0; i < count; i++)
        put(&file, 3, 8); /* it has a palette and sound */
    /* Only the tree of block types, whose one leaf fills four blocks with colour 0. */
    const size_t trees_bits = file.bits;
    put(&file, 8, 4);
    put(&file, 1 | (3 | 3 << 2) << 2, 11);
    put(&file, 1, 11);
    for (size_t escape = 1; escape <= 3; escape++)
        put(&file, escape << 8, 16);
    file.bits = trees_bits + tree_bytes * 8;
    for (size_t i = 0; i < count; i++) {
        PUT_WORDS(&file, 2 | 16 * i * 0x01010100, 0xFFFF, 4 + frames);
        for (size_t frame = 0; frame < frames; frame++)
            put(&file, (size_t)(128 + 128 * REEL_BEEP), 8);
        put(&file, 0, 32);
    }
    return save(&file, folder, "flat.smk");
}

const char *encode(const char *folder, const char *name, const char *words) {
    char line[1024];
    snprintf(line, sizeof line, "ffmpeg -v error -nostdin -y %s", words);
    const char *arguments[64] = {0};
    size_t count = 0;
    for (char *word = strtok(line, " "); word; word = strtok(NULL, " "))
        arguments[count++] = word;
    arguments[count] = kept(text_of("%s/%s", folder, name));
    const outcome ran = run_program(arguments);
    if (ran.status != 0)
        fail_msg("ffmpeg failed: %s", ran.err);
    return arguments[count];
}

size_t file_bytes(const char *path) {
    size_t bytes = 0;
    free(read_file(path, &bytes));
    return bytes;
}

const char *cut_short(const char *folder, const char *path, size_t lost_bytes) {
    size_t bytes = 0;
    tape file = {(uint8_t *)read_file(path, &bytes), 0};
    assert_true(lost_bytes <= bytes);
    file.bits = (bytes - lost_bytes) * 8;
    return save(&file, folder, "cut");
}

const char *patched(const char *folder, const char *path, const char *mark, size_t offset, uint32_t value) {
    size_t bytes = 0, at = 0;
    tape file = {(uint8_t *)read_file(path, &bytes), 0};
    while (at + offset + 8 < bytes && memcmp(file.bytes + at, mark, strlen(mark)) != 0)
        at++;
    assert_true(at + offset + 8 < bytes);
    AV_WL32(file.bytes + at + offset, value);
    file.bits = bytes * 8;
    return save(&file, folder, "patched");
}

#include "genie/install.h"

static const dat_item items[] = {
    {254, -1, 10, 0, "wind1.wav"}, {294, 5309, 100, 0, NULL},         {299, 5299, 100, 0, NULL},
    {301, 5301, 100, 0, NULL},     {303, 5303, 75, 1, NULL},          {303, 5300, 100, 0, NULL},
    {303, 5304, 25, 1, NULL},      {303, 5305, 0, 1, NULL},           {303, 5306, 100, 2, NULL},
    {310, 5310, 100, 0, NULL},     {317, 5317, 100, 0, NULL},         {324, 5324, 100, 0, NULL},
    {327, -1, 100, 0, "None.wav"}, {328, -1, 100, 0, "../*\xE9.wav"}, {330, 5330, 100, 0, NULL},
    {336, 5336, 100, 0, NULL},     {403, 5303, 100, 0, NULL},         {406, 9999, 100, 1, NULL},
};

static const dat_graphic graphics[] = {
    {1, .frames = 1, .angles = 1, .deltas = {2, 1}}, /* a cycle */
    {2, .sound = 324, .frames = 1, .angles = 1, .deltas = {1, 30000}},
    {3, .frames = 1, .angles = 8, .deltas = {1733}, .delta_angle = 2},
    {4, .sound = 20000, .cues = {{0, 20000}}},
    {937, .frames = 10, .angles = 8, .cues = {{5, 330}}, .odd_sound = 336},
    {1096, .frames = 10, .angles = 8, .cues = {{10, 330}}},
    {1281, .sound = 294, .frames = 15, .angles = 8},
    {1604, .frames = 15, .angles = 8, .cues = {{10, 310}, {12, 330}, {13, 336}}},
    {1733, .sound = 324, .frames = 20, .angles = 1},
    {4503, .frames = 20, .angles = 1, .deltas = {1733, 1733, 1733}},
};

static const dat_unit units[] = {
    {1, .type = 10},
    {2, .type = 20},
    {3, .type = 25},
    {4, .type = 30},
    {5, .type = 40},
    {6, .type = 50},
    {7, .type = 60},
    {8, .type = 90},
    {48, 70, 10, .task = {7}},
    {70, 80, 3, .select = 403, .placed = 317},
    {74, 70, 6, .select = 301, .last_civ_select = 317},
    {83, 70, 4, 1, 303, 301, 301, 317, .task = {7}},
    {123, 70, 4, 1, 303, 301, 299, .task = {110, 15}},
    {126, 70, 10, .task = {11, 0, 65}},
    {293, 70, 4, 2, 303, 301, 301, .task = {7}},
};

dat_bytes small_dat(int terrains) {
    return dat_write(
        &(dat_desc){terrains, 4, 254, items, COUNT(items), graphics, COUNT(graphics), units, COUNT(units)});
}

const char *write_dat(const char *folder, const char *name, dat_bytes dat) {
    size_t bytes = 0;
    uint8_t *packed = dat_deflate(dat.data, dat.count, &bytes);
    const char *path = write_bytes(folder, name, packed, bytes);
    free(packed);
    return path;
}

static char *make_wav(int16_t level, size_t *bytes) {
    static const char *folder;
    int16_t samples[2 * TICK_FRAMES];
    for (size_t i = 0; i < COUNT(samples); i++)
        samples[i] = level;
    folder = folder ? folder : make_folder();
    return read_file(write_wav(folder, "tone.wav", 44100, 1, samples, COUNT(samples)), bytes);
}

static void put_u32(FILE *file, size_t value) {
    for (int i = 0; i < 4; i++)
        fputc((int)(value >> 8 * i & 255), file);
}

const char *write_drs(const char *folder, const char *name, int first, int last, int16_t level) {
    static const char head[56] = "A banner that is forty characters long..1.00tribe";
    const size_t count = (size_t)last - (size_t)first + 1, data_at = 76 + 12 * count;
    size_t bytes = 0;
    const char *path = write_bytes(folder, name, head, sizeof head);
    FILE *file = fopen(path, "ab");
    assert_non_null(file);
    put_u32(file, 1);
    put_u32(file, data_at);
    fputs(" vaw", file);
    put_u32(file, 76);
    put_u32(file, count);
    char *wav = make_wav(level, &bytes);
    for (size_t i = 0; i < count; i++) {
        put_u32(file, (size_t)first + i);
        put_u32(file, data_at + i * bytes);
        put_u32(file, bytes);
    }
    for (size_t i = 0; i < count; i++) {
        wav[bytes - 2] = (char)i; /* so that no two sound quite the same */
        fwrite(wav, 1, bytes, file);
    }
    free(wav);
    assert_int_equal(fclose(file), 0);
    return path;
}

void write_install(const char *folder, const char *root, int terrains) {
    const dat_bytes dat = small_dat(terrains);
    write_dat(folder, text_of("%sDATA/%s", root, terrains == 32 ? "EMPIRES2.DAT" : "empires2_x1_p1.dat"), dat);
    free(dat.data);
    write_drs(folder, text_of("%sDATA/SOUNDS.DRS", root), 5299, 5336, TONE_LEVEL);
    write_drs(folder, text_of("%sDATA/interfac.drs", root), 50300, 50368, TONE_LEVEL);
}

void write_loose(const char *folder, const char *prefix, const char *names) {
    size_t bytes = 0;
    char *wav = make_wav(TONE_LEVEL, &bytes);
    while (*names) {
        const size_t length = strcspn(names, "|");
        write_bytes(folder, text_of("%s%.*s", prefix, (int)length, names), wav, bytes);
        names += length + (names[length] == '|');
    }
    free(wav);
}

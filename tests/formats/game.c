#include "formats/game.h"

#include <zip.h>

enum {
    RATE_HZ = 48000,
    LISTEN_FRAMES = 1024
};

int game_set_up(void **state) {
    game *played = calloc(1, sizeof *played);
    assert_non_null(played);
    played->folder = make_folder();
    tocsin_engine_desc desc = tocsin_engine_defaults();
    desc.context = watch(&played->watched);
    desc.threads = false;
    *state = played;
    return tocsin_create(&desc, &played->engine) == TOCSIN_OK ? 0 : -1;
}

int game_tear_down(void **state) {
    game *played = *state;
    tocsin_destroy(played->engine);
    const long leaked = played->watched.live_blocks;
    free(played);
    return leaked ? -1 : 0;
}

const char *make_subfolder(game *played, const char *name) {
    write_text(played->folder, text_of("%s/readme.txt", name), "");
    snprintf(played->subfolder, sizeof played->subfolder, "%s/%s", played->folder, name);
    return played->subfolder;
}

void write_level(const char *folder, const char *name, double level) {
    static int16_t samples[RATE_HZ / 2];
    for (size_t i = 0; i < COUNT(samples); i++)
        samples[i] = (int16_t)lround(level * 32768);
    write_wav(folder, name, RATE_HZ, 1, samples, COUNT(samples));
}

void write_stereo_levels(const char *folder, const char *name, double left, double right) {
    static int16_t samples[RATE_HZ];
    for (size_t i = 0; i < COUNT(samples); i++)
        samples[i] = (int16_t)lround((i % 2 ? right : left) * 32768);
    write_wav(folder, name, RATE_HZ, 2, samples, COUNT(samples) / 2);
}

void write_archive(const char *path, const char *folder, const char *const *names) {
    zip_t *zip = zip_open(path, ZIP_CREATE | ZIP_TRUNCATE, NULL);
    assert_non_null(zip);
    for (; *names; names++)
        assert_true(zip_file_add(zip, *names, zip_source_file(zip, text_of("%s/%s", folder, *names), 0, -1), 0) >= 0);
    assert_int_equal(zip_close(zip), 0);
}

tocsin_result load(game *played, const char *inside) {
    return tocsin_load(played->engine, inside ? text_of("%s/%s", played->folder, inside) : played->folder);
}

static void collect(game *played) {
    tocsin_update(played->engine);
    size_t count = 0;
    const tocsin_event *events = tocsin_get_events(played->engine, &count);
    for (size_t i = 0; i < count; i++) {
        if (events[i].kind == TOCSIN_EVENT_START) {
            snprintf(played->file, sizeof played->file, "%s", events[i].file);
            snprintf(played->group, sizeof played->group, "%s", events[i].group);
            played->gain = events[i].gain;
            played->pitch = events[i].pitch;
        } else if (events[i].kind == TOCSIN_EVENT_SHAKE) {
            played->shake_scale = events[i].gain;
            played->shake_seconds = (double)events[i].frames / RATE_HZ;
        }
    }
}

void listen_to(game *played) {
    float out[LISTEN_FRAMES][2];
    played->file[0] = played->group[0] = '\0';
    played->shake_scale = 0;
    collect(played);
    tocsin_render(played->engine, &out[0][0], LISTEN_FRAMES);
    collect(played);
    played->left = out[LISTEN_FRAMES - 1][0];
    played->right = out[LISTEN_FRAMES - 1][1];
}

static void hush(game *played) {
    assert_int_equal(tocsin_stop(played->engine, tocsin_on_bus("master"), 0, TOCSIN_NOW), TOCSIN_OK);
    listen_to(played);
}

const char *hear(game *played, const char *name, const tocsin_play_desc *desc) {
    hush(played);
    tocsin_play(played->engine, name, desc);
    listen_to(played);
    return played->file;
}

const char *hear_at(game *played, const char *name, float x, float z) {
    const tocsin_vec3 position = {x, 0, z};
    tocsin_play_desc desc = tocsin_play_defaults();
    desc.position = &position;
    return hear(played, name, &desc);
}

const char *hear_action(game *played, const char *actor, const char *action, const char *conditions) {
    tocsin_play_desc desc = tocsin_play_defaults();
    desc.conditions = conditions;
    hush(played);
    tocsin_play_action(played->engine, actor, action, &desc);
    listen_to(played);
    return played->file;
}

static char *render_on(const char *folder, const char *source, const char *scene, size_t *bytes) {
    char text[4096];
    snprintf(text, sizeof text, "load \"%s\"\n%s", source, scene);
    const char *wav = text_of("%s/out.wav", folder);
    const outcome rendered = RUN_TOCSIN("render", write_text(folder, "a.scene", text), "-o", wav);
    if (rendered.status)
        fail_msg("%s", rendered.err);
    return read_file(wav, bytes);
}

void check_round_trip(const char *source, const char *scene) {
    const char *folder = make_folder(), *converted = text_of("%s/converted", folder);
    const outcome written = RUN_TOCSIN("convert", source, "-o", converted);
    if (written.status)
        fail_msg("%s", written.err);
    size_t bytes = 0, converted_bytes = 0, sounding = 0;
    char *before = render_on(folder, source, scene, &bytes);
    char *after = render_on(folder, converted, scene, &converted_bytes);
    assert_int_equal(bytes, converted_bytes);
    assert_true(memcmp(before, after, bytes) == 0);
    for (size_t i = 0; i < bytes; i++)
        sounding += before[i] != 0;
    assert_true(sounding > RATE_HZ);
    free(before);
    free(after);
}

void check_refusals(const char *source) {
    const tocsin_source_desc desc = {.path = source};
    watcher *watched = calloc(1, sizeof *watched);
    assert_non_null(watched);
    for (long refused = 1;; refused++) {
        memset(watched, 0, sizeof *watched);
        const tocsin_context context = watch(watched);
        watched->refuse_allocation = refused;
        tocsin_bank *bank = NULL;
        const tocsin_result result = tocsin_bank_load(&context, NULL, &desc, &bank);
        const bool reached = watched->allocations >= refused;
        if (result != (reached ? TOCSIN_ERROR_MEMORY : TOCSIN_OK))
            fail_msg("allocation %ld gave \"%s\": %s", refused, tocsin_result_text(result), watched->text);
        tocsin_bank_release(bank);
        assert_int_equal(watched->live_blocks, 0);
        if (!reached)
            break;
    }
    free(watched);
}

size_t next_row(char **table, const char **fields, size_t most) {
    size_t count = 0;
    for (char end = '\t'; **table && end == '\t' && count < most;) {
        fields[count++] = *table;
        *table += strcspn(*table, "\t\n");
        end = **table;
        if (end)
            *(*table)++ = '\0';
    }
    return count;
}

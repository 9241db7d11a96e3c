#include "strategy/match.h"

match *match_open(const char *source) {
    match *self = calloc(1, sizeof *self);
    assert_non_null(self);
    tocsin_strategy_preset preset = tocsin_age_of_kings_preset();
    preset.engine.threads = false;
    preset.engine.context = watch(&self->watched);
    assert_int_equal(tocsin_create(&preset.engine, &self->engine), TOCSIN_OK);
    const tocsin_result loaded = source ? tocsin_load(self->engine, source) : TOCSIN_OK;
    assert_string_equal(self->watched.text, "");
    assert_int_equal(loaded, TOCSIN_OK);
    assert_int_equal(tocsin_strategy_create(self->engine, &preset.strategy, &self->strategy), TOCSIN_OK);
    tocsin_listener listener = tocsin_listener_defaults();
    listener.view.width = 800;
    listener.view.height = 600;
    assert_int_equal(tocsin_set_listener(self->engine, 0, &listener), TOCSIN_OK);
    return self;
}

void match_close(match *self) {
    tocsin_destroy(self->engine);
    tocsin_strategy_destroy(self->strategy);
    assert_string_equal(self->watched.text, "");
    assert_int_equal(self->watched.live_blocks, 0);
    free(self);
}

static void update(match *self) {
    tocsin_update(self->engine);
    size_t count = 0;
    const tocsin_event *events = tocsin_get_events(self->engine, &count);
    for (size_t i = 0; i < count; i++) {
        if (events[i].kind != TOCSIN_EVENT_START)
            continue;
        const char *slash = strrchr(events[i].file, '/'), *name = slash ? slash + 1 : events[i].file;
        const size_t used = strlen(self->heard);
        snprintf(self->heard + used, sizeof self->heard - used, "%s%.*s", used ? " " : "", (int)strcspn(name, "."),
                 name);
    }
}

const char *match_tick(match *self) {
    self->heard[0] = '\0';
    assert_int_equal(tocsin_strategy_update(self->strategy, self->entities, self->count), TOCSIN_OK);
    update(self);
    tocsin_render(self->engine, self->samples, TICK_FRAMES);
    update(self);
    return self->heard;
}

const char *match_hear(match *self) {
    float samples[2 * TICK_FRAMES];
    match_tick(self);
    for (int tick = 0; tocsin_get_stats(self->engine).sounds; tick++) {
        assert_true(tick < 600);
        tocsin_render(self->engine, samples, TICK_FRAMES);
        update(self);
    }
    return self->heard;
}

tocsin_animation_id match_animation(match *self, const char *name) {
    return tocsin_animator_find(tocsin_strategy_animator(self->strategy), name);
}

void write_tones(const char *folder, const char *names) {
    int16_t samples[3 * TICK_FRAMES];
    for (size_t i = 0; i < COUNT(samples); i++)
        samples[i] = TONE_LEVEL;
    while (*names) {
        const size_t length = strcspn(names, " ");
        write_wav(folder, text_of("%.*s.wav", (int)length, names), 44100, 1, samples, COUNT(samples));
        names += length + (names[length] == ' ');
    }
}

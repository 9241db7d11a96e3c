#include "fuzz/harness.h"

#include "tocsin/actor.h"
#include "tocsin/animation.h"
#include "tocsin/bank.h"

enum {
    MOST_TRIED = 8 /* of each kind of definition */
};

static long live_blocks, errors;
static volatile size_t touched_bytes;

void fuzz_fail(const char *condition, const char *file, int line) {
    fprintf(stderr, "%s:%d: this does not hold: %s\n", file, line, condition);
    abort();
}

void touch(const char *text) {
    touched_bytes = text ? strlen(text) : 0;
}

static void *reallocate(void *user, void *memory, size_t bytes) {
    (void)user;
    live_blocks += (bytes != 0) - (memory != NULL);
    if (bytes)
        return realloc(memory, bytes);
    free(memory);
    return NULL;
}

static void report(void *user, const tocsin_diagnostic *diagnostic) {
    (void)user;
    char line[512];
    REQUIRE(diagnostic->message[0]);
    tocsin_diagnostic_format(diagnostic, line, sizeof line);
    errors += diagnostic->severity == TOCSIN_SEVERITY_ERROR;
    if (getenv("TOCSIN_FUZZ_VERBOSE"))
        fprintf(stderr, "%s\n", line);
}

const tocsin_context fuzz_context = {reallocate, report, NULL};

bool explained(tocsin_result result) {
    REQUIRE(result == TOCSIN_OK || errors);
    errors = 0;
    return result == TOCSIN_OK;
}

bool fuzz_checked(const uint8_t *data, size_t bytes) {
    errors = 0;
    const bool used = fuzz(data, bytes);
    REQUIRE(live_blocks == 0);
    return used;
}

tocsin_engine_desc fuzz_engine_desc(void) {
    tocsin_engine_desc desc = tocsin_engine_defaults();
    desc.context = fuzz_context;
    desc.threads = false;
    desc.rate_hz = 22050;
    desc.voices = 6;
    desc.streams = 2;
    return desc;
}

tocsin_engine *fuzz_engine(void) {
    const tocsin_engine_desc desc = fuzz_engine_desc();
    tocsin_engine *engine = NULL;
    REQUIRE(tocsin_create(&desc, &engine) == TOCSIN_OK);
    return engine;
}

bool fuzz_load(tocsin_engine *engine, tocsin_source_desc source) {
    tocsin_bank *bank = NULL;
    const bool loaded = explained(tocsin_bank_load(&fuzz_context, tocsin_get_bank(engine), &source, &bank));
    const bool set = bank && explained(tocsin_set_bank(engine, bank));
    tocsin_bank_release(bank);
    return loaded && set;
}

void fuzz_render(tocsin_engine *engine, size_t frames) {
    static float samples[4096 * 8];
    size_t count = 0;
    const tocsin_event *events = tocsin_get_events(engine, &count);
    for (size_t i = 0; i < count; i++) {
        REQUIRE(events[i].group && events[i].file && events[i].text && events[i].speaker);
        touch(events[i].group);
        touch(events[i].file);
        touch(events[i].text);
        touch(events[i].speaker);
    }
    tocsin_render(engine, samples, frames);
    for (size_t i = frames * tocsin_get_channels(engine); i--;)
        REQUIRE(fabsf(samples[i]) <= 1);
}

static void visit_file(void *user, const char *path, bool present) {
    (void)user, (void)present;
    touch(path);
}

static void visit_row(void *user, const tocsin_explanation *row) {
    (void)user;
    touch(row->path);
    touch(row->value);
    touch(row->origin_name);
    touch(row->file);
}

static const char *tried(tocsin_engine *engine, tocsin_definition_kind kind, size_t index) {
    return index < MOST_TRIED ? tocsin_bank_name(tocsin_get_bank(engine), kind, index) : NULL;
}

static void play_all(tocsin_engine *engine) {
    tocsin_play_desc desc = tocsin_play_defaults();
    desc.emitter = tocsin_emitter_create(engine, (tocsin_vec3){1, 0, -3});
    tocsin_animator *animator = NULL;
    REQUIRE(tocsin_animator_create(engine, NULL, &animator) == TOCSIN_OK);
    tocsin_entity entities[MOST_TRIED] = {0};
    for (size_t i = 0; i < MOST_TRIED; i++) {
        const char *group = tried(engine, TOCSIN_DEFINITION_GROUP, i);
        const char *actor = tried(engine, TOCSIN_DEFINITION_ACTOR, i);
        const char *animation = tried(engine, TOCSIN_DEFINITION_ANIMATION, i);
        if (group)
            tocsin_play(engine, group, &desc);
        if (actor)
            tocsin_play_action(engine, actor, "select", &desc);
        entities[i] = (tocsin_entity){.id = i, .actor = actor, .facing = 2};
        if (animation)
            entities[i].animation = tocsin_animator_find(animator, animation);
    }
    for (uint32_t step = 0; step < 3; step++) {
        for (size_t i = 0; i < MOST_TRIED; i++)
            entities[i].frame = 7 * step;
        tocsin_animate(animator, entities, MOST_TRIED);
        tocsin_update(engine);
        fuzz_render(engine, 400);
    }
    tocsin_animator_destroy(animator);
}

bool fuzz_source(tocsin_engine *engine, tocsin_source_desc source) {
    const bool loaded = fuzz_load(engine, source);
    const tocsin_bank *bank = tocsin_get_bank(engine);
    explained(tocsin_bank_list_files(&fuzz_context, bank, NULL, visit_file, NULL));
    explained(tocsin_bank_check(&fuzz_context, bank, NULL, NULL));
    const char *group = NULL;
    for (size_t i = 0; (group = tried(engine, TOCSIN_DEFINITION_GROUP, i)); i++) {
        explained(tocsin_bank_list_files(&fuzz_context, bank, group, visit_file, NULL));
        explained(tocsin_bank_explain(&fuzz_context, bank, group, visit_row, NULL));
    }
    play_all(engine);
    return loaded;
}

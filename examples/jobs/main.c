/* A game whose sounds come from five threads: four woodcutters, as a job system would run them, and a synthesiser. The
 * main thread updates the engine, prints what plays, polls the diagnostics, and goes to the background for a moment.
 * It also has an effect of its own, in tremolo.c. */
#include "demo.h"
#include "tremolo.h"

#include <tocsin/device.h>
#include <tocsin/tocsin.h>

#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

enum {
    WOODCUTTERS = 4,
    FRAME_MS = 16,
    PACKET_FRAMES = 480,
};

static tocsin_engine *engine;
static atomic_bool is_over;

static void *cut_wood(void *argument) {
    const uint32_t number = *(const uint32_t *)argument;
    tocsin_play_desc desc = tocsin_play_defaults();
    desc.emitter = tocsin_emitter_create(engine, (tocsin_vec3){6 * (float)number - 15, 0, -12});
    tocsin_set_user_value(engine, tocsin_on_emitter(desc.emitter), number);
    for (; !is_over; tocsin_device_sleep_ms(300 + 40 * number))
        tocsin_play_action(engine, "villager", "work", &desc);
    tocsin_emitter_destroy(engine, desc.emitter);
    return NULL;
}

/* Keeps a tenth of a second queued, which is far longer than any other thread holds the engine. */
static void *synthesise(void *unused) {
    tocsin_stream_desc desc = tocsin_stream_defaults();
    desc.channels = 1;
    desc.queue_seconds = 0.1F;
    desc.play.gain = 0.03F;
    tocsin_sound drone;
    if (tocsin_stream_open(engine, &desc, &drone) != TOCSIN_OK)
        return unused;
    for (size_t frame = 0; !is_over;) {
        float packet[PACKET_FRAMES];
        for (size_t i = 0; i < PACKET_FRAMES; i++)
            packet[i] = sinf(6.2831853F * (float)((frame + i) % 400) / 400);
        const size_t taken = tocsin_stream_push(engine, drone, packet, PACKET_FRAMES);
        frame += taken;
        if (taken < PACKET_FRAMES)
            tocsin_device_sleep_ms(10);
    }
    return unused;
}

/* What a debug overlay would draw. */
static void print_overlay(void) {
    tocsin_target_status music;
    tocsin_reading dusk, indoors;
    char conditions[128];
    tocsin_get_target_status(engine, tocsin_on_bus("music"), &music);
    tocsin_get_parameter(engine, (tocsin_emitter){0}, "dusk", &dusk);
    tocsin_get_snapshot(engine, "indoors", &indoors);
    tocsin_get_conditions(engine, (tocsin_emitter){0}, conditions, sizeof conditions);
    printf("music %.2f, dusk %.2f, indoors %.2f, %s\n", music.gain.value, dusk.value, indoors.value, conditions);

    tocsin_sound_info infos[16];
    const size_t most = sizeof infos / sizeof *infos;
    const size_t count = tocsin_list_sounds(engine, tocsin_on_bus("master"), infos, most);
    for (size_t i = 0; i < count && i < most; i++)
        printf("  %-10s %-12s %5.2f s  job %u\n", infos[i].group, infos[i].bus, infos[i].position.seconds,
               (unsigned)tocsin_get_user_value(engine, tocsin_on_emitter(infos[i].emitter)));
}

static void run(int frames) {
    for (int frame = 0; frame < frames; frame++) {
        tocsin_update(engine);
        tocsin_device_sleep_ms(FRAME_MS);
    }
    print_overlay();
}

static bool play(void) {
    static const char more[] = "<parameter name='dusk' smoothing='2'/>"
                               "<bus name='effects' parent='sound'><tremolo rate='3' depth_by='dusk 0:0 1:0.6'/></bus>"
                               "<snapshot name='indoors' fade_in='2'><set bus='sound' low_pass='3000'/></snapshot>";
    const tocsin_source_desc source = tocsin_demo_source();
    /* Over the engine's own bank, which knows of the plug-in. */
    tocsin_bank *bank = NULL;
    const bool is_loaded =
        tocsin_bank_load(&tocsin_get_desc(engine)->context, tocsin_get_bank(engine), &source, &bank) == TOCSIN_OK &&
        tocsin_set_bank(engine, bank) == TOCSIN_OK && tocsin_define(engine, "more", more) == TOCSIN_OK;
    tocsin_bank_release(bank);
    if (!is_loaded)
        return false;
    tocsin_play(engine, "theme", NULL);
    tocsin_set_conditions(engine, "season=autumn");

    static uint32_t numbers[WOODCUTTERS + 1] = {0, 1, 2, 3, 4};
    pthread_t threads[WOODCUTTERS + 1];
    size_t started = 0;
    while (started <= WOODCUTTERS &&
           !pthread_create(&threads[started], NULL, started ? cut_wood : synthesise, &numbers[started]))
        started++;
    run(60);

    puts("in the background");
    tocsin_suspend(engine);
    tocsin_device_sleep_ms(1000);
    tocsin_resume(engine);

    /* These three begin together, whichever thread updates. */
    tocsin_lock_engine(engine);
    tocsin_set_gain(engine, tocsin_on_bus("music"), 0.5F, 2, TOCSIN_NOW);
    char season[16];
    tocsin_get_condition(engine, (tocsin_emitter){0}, "season", season, sizeof season);
    tocsin_set_parameter(engine, (tocsin_emitter){0}, "dusk", strcmp(season, "summer") == 0 ? 0.5F : 1);
    tocsin_set_snapshot(engine, "indoors", 1);
    tocsin_unlock_engine(engine);
    run(60);

    is_over = true;
    for (size_t i = 0; i < started; i++)
        pthread_join(threads[i], NULL);
    return started == WOODCUTTERS + 1;
}

int main(void) {
    printf("Tocsin %s\n", tocsin_version());
    tocsin_log *log = NULL;
    if (tocsin_log_create(NULL, 0, &log) != TOCSIN_OK)
        return 1;
    tocsin_engine_desc desc = tocsin_engine_defaults();
    desc.context = tocsin_log_context(log);
    static const tocsin_effect_type *const plug_ins[] = {&tremolo_type};
    desc.effect_types = plug_ins;
    desc.effect_type_count = 1;
    tocsin_device *device = NULL;
    const bool has_played =
        tocsin_create(&desc, &engine) == TOCSIN_OK && tocsin_device_open(engine, NULL, &device) == TOCSIN_OK && play();
    tocsin_device_close(device);
    tocsin_destroy(engine);

    /* A longer game would do this once a frame. */
    for (tocsin_log_entry entry; tocsin_log_poll(log, &entry);)
        fprintf(stderr, "%s\n", entry.message);
    tocsin_log_destroy(log);
    return !has_played;
}

/* usage: game SOUNDS
 * Plays a footstep on the sound device, and has a second library read from the engine's bank. */
#include <stdio.h>
#include <tocsin/device.h>
#include <tocsin/npc.h>
#include <tocsin/tocsin.h>

static void note(void *user, const tocsin_diagnostic *diagnostic) {
    (void)user;
    puts(diagnostic->message);
}

int main(int argc, char **argv) {
    tocsin_engine *engine = NULL;
    tocsin_device *device = NULL;
    if (argc != 2 || tocsin_create(NULL, &engine) != TOCSIN_OK || tocsin_load(engine, argv[1]) != TOCSIN_OK ||
        tocsin_device_open(engine, NULL, &device) != TOCSIN_OK)
        return 1;
    const bool is_heard = tocsin_device_get_status(device).state == TOCSIN_DEVICE_PLAYING;
    const tocsin_sound step = tocsin_play(engine, "footstep", NULL);
    while (tocsin_is_playing(engine, step))
        tocsin_update(engine);

    tocsin_npc_type type;
    const tocsin_result absent =
        tocsin_npc_type_load(&(tocsin_context){.report = note}, tocsin_get_bank(engine), "ghost", &type);

    tocsin_device_close(device);
    tocsin_destroy(engine);
    return is_heard && step.id && absent == TOCSIN_ERROR_NOT_FOUND ? 0 : 1;
}

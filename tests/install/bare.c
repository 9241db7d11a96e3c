/* With no optional library at all, the engine still mixes the samples that a game pushes. */
#include <math.h>
#include <tocsin/tocsin.h>

enum {
    SAMPLES = 2 * 4800
};

int main(void) {
    static float pushed[SAMPLES], mixed[SAMPLES];
    for (size_t i = 0; i < SAMPLES; i++)
        pushed[i] = 0.5F;
    tocsin_engine_desc settings = tocsin_engine_defaults();
    settings.threads = false;
    tocsin_stream_desc stream = tocsin_stream_defaults();
    stream.play.gain = 0.5F;
    tocsin_engine *engine = NULL;
    tocsin_sound sound;
    if (tocsin_create(&settings, &engine) != TOCSIN_OK || tocsin_stream_open(engine, &stream, &sound) != TOCSIN_OK)
        return 1;
    tocsin_stream_push(engine, sound, pushed, SAMPLES / 2);
    tocsin_update(engine);
    tocsin_render(engine, mixed, SAMPLES / 2);
    tocsin_destroy(engine);
    return fabsf(mixed[SAMPLES / 2] - 0.25F) < 1e-4F ? 0 : 1;
}

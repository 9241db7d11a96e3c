/* The demo's scene, for page.js to pull a step at a time. With no threads, each step also does the loader's work. */
#include "demo.h"
#include "tocsin/scene.h"

/* Starts from the beginning. */
bool player_open(uint32_t rate_hz);
/* Renders the next step, and returns its frames; -1 once the scene is over. */
int player_step(void);
/* Those frames, in interleaved stereo. */
const float *player_samples(void);

enum {
    MOST_STEP_FRAMES = 192000 / 60
};

static tocsin_engine *engine;
static tocsin_scene *scene;
static tocsin_source_desc source;
static float samples[2 * MOST_STEP_FRAMES];

bool player_open(uint32_t rate_hz) {
    tocsin_scene_close(scene);
    tocsin_destroy(engine);
    scene = NULL;
    engine = NULL;

    tocsin_engine_desc settings = tocsin_engine_defaults();
    settings.rate_hz = rate_hz;
    settings.threads = false;
    source = tocsin_demo_source();
    tocsin_scene_desc desc = tocsin_scene_defaults();
    desc.path = "village.scene";
    desc.text = tocsin_demo_scene();
    desc.sources = &source;
    desc.source_count = 1;
    return tocsin_create(&settings, &engine) == TOCSIN_OK && tocsin_scene_open(engine, &desc, &scene) == TOCSIN_OK;
}

int player_step(void) {
    const tocsin_scene_status status = tocsin_scene_step(scene);
    if (status.state != TOCSIN_SCENE_RUNNING)
        return -1;
    tocsin_render(engine, samples, status.step_frames);
    return (int)status.step_frames;
}

const float *player_samples(void) {
    return samples;
}

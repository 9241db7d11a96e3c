/* A scene once it is read. */
#ifndef TOCSIN_SCENE_SCENE_H
#define TOCSIN_SCENE_SCENE_H

#include "base/array.h"
#include "base/map.h"
#include "scene/pack.h"
#include "scene/verbs.h"
#include "tocsin/space.h"
#include "tocsin/strategy.h"

#define TOCSIN_MAX_SCENE_BYTES ((size_t)1 << 30)
#define TOCSIN_MAX_SCENE_HOURS 24

typedef struct tocsin_line {
    int64_t frame;
    const tocsin_verb *verb;
    const tocsin_argument *arguments;
    uint32_t number;
    uint16_t column; /* of the verb */
    uint16_t argument_count;
} tocsin_line;

struct tocsin_scene {
    tocsin_engine *engine;
    const tocsin_context *context;
    uint32_t rate_hz;
    tocsin_scene_desc desc;
    tocsin_arena arena;
    char *text;                      /* cut into the words that the arguments point to */
    TOCSIN_ARRAY(tocsin_line) lines; /* by frame, then as written */
    tocsin_map names;                /* of tocsin_named */
    tocsin_listener listeners[TOCSIN_MAX_LISTENERS];
    tocsin_strategy *strategy; /* NULL until a line needs it */
    uint32_t player;           /* who listens to it */
    tocsin_animator *animator; /* the strategy's, if there is one; NULL until a line needs it */
    TOCSIN_ARRAY(tocsin_entity) entities;
    TOCSIN_ARRAY(tocsin_named *) entity_names; /* in step with `entities`, whose count holds */
    uint64_t last_entity_id;
    TOCSIN_ARRAY(const char *) background_loads; /* their paths, in the order asked */
    size_t finished_load_count;
    tocsin_map saves;      /* by name: what `save` keeps, each in one allocation */
    tocsin_pack *pack;     /* the last that a line named, or NULL */
    const char *pack_name; /* as the line has it */

    size_t next_line;
    const tocsin_line *running;
    bool started;
    bool is_replay;   /* of a recording, exactly: its lines act as soon as they can, and only they update the engine */
    bool has_updated; /* in this step of a replay */
    int64_t origin_frame; /* of the engine, at the scene's time 0 */
    int64_t last_frame;   /* of the scene: the latest at which a line ran or a sound ended */
    /* While the engine is suspended: the scene's frame at the last step, and the wall clock then. */
    bool was_suspended;
    int64_t stepped_frame;
    double stepped_seconds;
    tocsin_scene_status status;
};

static inline tocsin_location tocsin_line_location(const tocsin_scene *scene, const tocsin_line *line) {
    return (tocsin_location){scene->desc.path, line->number, line->column};
}

static inline int64_t tocsin_scene_most_frames(const tocsin_scene *scene) {
    return (int64_t)TOCSIN_MAX_SCENE_HOURS * 3600 * scene->rate_hz;
}

/* The path from the scene's folder, with the slashes that every system takes. NULL with no memory. */
const char *tocsin_scene_host_path(tocsin_scene *scene, const char *path);

/* The pack that a line names, which lasts until another is asked for. A failure is reported. */
tocsin_result tocsin_scene_find_pack(tocsin_scene *scene, const char *name, tocsin_pack **pack);

/* Fills `lines`, and the length if there is an `end`, from `text`, which has a NUL after its `bytes`. */
tocsin_result tocsin_scene_read(tocsin_scene *scene, size_t bytes);

/* Fails the scene if one of its outputs is its own file, or something that it reads of the loaded `source`, which may
 * be NULL. */
tocsin_result tocsin_scene_guard_inputs(tocsin_scene *scene, const char *source);

/* Whether it is the line that begins a recording, and what that says. */
bool tocsin_line_is_recording(const tocsin_line *line);
void tocsin_line_describe_engine(const tocsin_line *line, tocsin_engine_desc *desc);

/* Hands the entities to the strategy or the animator: to be played, or to catch up. */
tocsin_result tocsin_scene_hand_over(tocsin_scene *scene, bool is_heard);

#endif

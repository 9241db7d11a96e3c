/* Scenes: text timelines of API calls, as docs/scenes.md describes. Any thread, but one at a time for each scene.
 *
 * A scene drives one engine, and calls tocsin_update itself. */
#ifndef TOCSIN_SCENE_H
#define TOCSIN_SCENE_H

#include "tocsin/engine.h"
#include "tocsin/source.h"

TOCSIN_BEGIN_DECLS

typedef struct tocsin_scene tocsin_scene;

/* `sources` and `outputs` must outlast the scene; the rest is copied. */
typedef struct tocsin_scene_desc {
    size_t struct_bytes;
    const char *path; /* of the file; with `text`, only the name in diagnostics and the folder that paths start at */
    const char *text; /* instead of reading the file */
    /* A `load` of exactly the path of one of these takes it, and not the disk. */
    const tocsin_source_desc *sources;
    size_t source_count;
    /* Files that the caller means to replace. The scene fails if it turns out to read one of them. */
    const char *const *outputs;
    size_t output_count;
    /* With an engine that has threads, lines run this long before their time, so that they are not late; 0.2 */
    float ahead_seconds;
    uint64_t reserved[8];
} tocsin_scene_desc;

TOCSIN_API tocsin_scene_desc tocsin_scene_defaults(void);

/* Reads a scene, and runs nothing yet. If any line is malformed, each such line is reported and `*scene` is NULL. */
TOCSIN_API tocsin_result tocsin_scene_open(tocsin_engine *engine, const tocsin_scene_desc *desc, tocsin_scene **scene);

/* What the scene started goes on in the engine. Takes NULL. */
TOCSIN_API void tocsin_scene_close(tocsin_scene *scene);

typedef enum tocsin_scene_state {
    TOCSIN_SCENE_RUNNING,
    TOCSIN_SCENE_ENDED,
    TOCSIN_SCENE_FAILED, /* it would never end, or it reads one of `outputs`: that has been reported */
} tocsin_scene_state;

/* Frames count from the scene's time 0, which on a new engine without threads is the first frame rendered. */
typedef struct tocsin_scene_status {
    tocsin_scene_state state;
    tocsin_result result; /* of the first line that failed; the others still run */
    int64_t frame;        /* how far it has got */
    /* -1 until it is known. Silence is noticed a step late, so without `end` this may fall within the last step. */
    int64_t length_frames;
    size_t step_frames; /* until the next step; a sixtieth of a second at most, and it may be 0 */
    uint64_t reserved[4];
} tocsin_scene_status;

/* Runs the lines that are due and updates the engine once, so tocsin_get_events is fresh. While it is running, render
 * `step_frames`, in blocks of any size, and step again; with threads, wait about that long instead. */
TOCSIN_API tocsin_scene_status tocsin_scene_step(tocsin_scene *scene);

/* For a context's `report`: gives a diagnostic that names no file the place of the line that is running, if one is.
 * Takes a NULL scene. */
TOCSIN_API void tocsin_scene_locate(const tocsin_scene *scene, tocsin_diagnostic *diagnostic);

/* As tocsin_create, for an engine that writes its calls to a scene at `path`, which it replaces. A render of that scene
 * gives the same samples. While it records, a play waits until its file is open. */
TOCSIN_API tocsin_result tocsin_create_recording(const tocsin_engine_desc *desc, const char *path,
                                                 tocsin_engine **engine);

/* Ends the recording, as tocsin_destroy does. The engine goes on. */
TOCSIN_API tocsin_result tocsin_stop_recording(tocsin_engine *engine);

/* If the scene at `path` is a recording, sets what its first line says of its engine. It replays exactly on a new
 * engine like that, without threads. Mistakes are left for tocsin_scene_open to report. Any thread. */
TOCSIN_API void tocsin_scene_describe_engine(const char *path, tocsin_engine_desc *desc);

TOCSIN_END_DECLS

#endif

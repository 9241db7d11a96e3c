/* What a bank says about the mix: parameters, sends, effects, ducking, snapshots and captions. */
#ifndef TOCSIN_BANK_MIX_H
#define TOCSIN_BANK_MIX_H

#include "bank/conditions.h"
#include "bank/curves.h"
#include "effects/type.h"
#include "tocsin/source.h"

#define TOCSIN_MAX_SENDS 4    /* of a sound; and of a bus, with those that snapshots give it */
#define TOCSIN_MAX_EFFECTS 16 /* on one bus */

/* The first two of every bank. */
enum {
    TOCSIN_PARAMETER_DISTANCE,
    TOCSIN_PARAMETER_OCCLUSION,
};

/* A sound's curve points to a copy that banks share, in which only `name`, `id`, `index` and `initial` are set. For the
 * rest, take the one of that index from tocsin_bank_parameters. */
struct tocsin_parameter {
    const char *name;
    uint64_t id; /* the hash of the name */
    uint32_t index;
    float initial, smoothing_seconds;
    const uint64_t *group_ids; /* with any, its value is the number of those groups' instances */
    uint32_t group_count;
    bool per_emitter;           /* with `level_of`: each emitter's sounds are also measured apart */
    const tocsin_bus *level_of; /* the bus whose level is its value, or NULL */
    float attack_seconds, release_seconds;
};

/* Whether the engine gives it its value, so that the game may not. */
static inline bool tocsin_parameter_is_measured(const tocsin_parameter *parameter) {
    return parameter->index == TOCSIN_PARAMETER_DISTANCE || parameter->group_count || parameter->level_of;
}

struct tocsin_sends {
    uint32_t count;
    const tocsin_bus *buses[TOCSIN_MAX_SENDS];
    float gains[TOCSIN_MAX_SENDS];
    const tocsin_curves *curves[TOCSIN_MAX_SENDS]; /* each send's own, or NULL */
};

typedef struct tocsin_effect_file {
    const tocsin_file *file; /* NULL if it is missing */
    tocsin_location where;
    float most_seconds;
} tocsin_effect_file;

typedef struct tocsin_written_effect {
    const char *name; /* "" for none */
    const struct tocsin_node *node;
    const tocsin_effect_type *type;
    const float *settings[2];     /* for a bus that only takes sends, and for one that is played on */
    const tocsin_bus *side_chain; /* or NULL */
    const tocsin_curves **curves; /* NULL, or for each setting its curves or NULL */
    tocsin_effect_file files[TOCSIN_EFFECT_MAX_FILES];
    uint64_t files_id; /* changes with their contents; 0 if it has none */
} tocsin_written_effect;

/* What a snapshot can change of a bus. */
typedef enum tocsin_level {
    TOCSIN_LEVEL_GAIN,
    TOCSIN_LEVEL_LOW_PASS,
    TOCSIN_LEVEL_HIGH_PASS,
    TOCSIN_LEVEL_SENDS, /* the first of the bus's sends */
    TOCSIN_LEVEL_COUNT = TOCSIN_LEVEL_SENDS + TOCSIN_MAX_SENDS,
} tocsin_level;

/* In the order of their keys. */
typedef enum tocsin_night_setting {
    TOCSIN_NIGHT_THRESHOLD,
    TOCSIN_NIGHT_RATIO,
    TOCSIN_NIGHT_ATTACK,
    TOCSIN_NIGHT_RELEASE,
    TOCSIN_NIGHT_KNEE,
    TOCSIN_NIGHT_MAKEUP,
    TOCSIN_NIGHT_AMOUNT,
    TOCSIN_NIGHT_SETTINGS,
} tocsin_night_setting;

/* What only the bus `master` has: its <limiter> and its <night_mode>. */
typedef struct tocsin_mastering {
    float ceiling_db;
    bool is_true_peak;
    float night[TOCSIN_NIGHT_SETTINGS];
    const tocsin_curves *night_curves[TOCSIN_NIGHT_SETTINGS]; /* each may be NULL */
} tocsin_mastering;

/* A sound's properties and sends point to a copy that banks share, in which only `name`, `index`, `parent` and
 * `budgeted` are set. For the rest, take the one of that index from tocsin_bank_buses. */
struct tocsin_bus {
    const char *name;
    uint32_t index;           /* in the bank, where a bus comes after its parent and master is first */
    uint32_t mix_order;       /* from 0: after every bus that feeds it or is its side chain */
    const tocsin_bus *parent; /* NULL for master */
    bool budgeted;            /* false under music, narration and movie: those voices are never counted or stolen */
    bool is_filtered;         /* by itself or by some snapshot */
    bool is_played_on;        /* it has a bus under it, or a sound names it */
    const tocsin_mastering *mastering; /* NULL but for master */
    float levels[TOCSIN_LEVEL_COUNT];
    const tocsin_curves *curves[TOCSIN_LEVEL_COUNT]; /* by which each level follows parameters, or NULL */
    const tocsin_curves *send_curves;                /* that multiply all its sends, or NULL */
    bool has_curves;
    const tocsin_bus *sends[TOCSIN_MAX_SENDS];
    uint32_t send_count;
    const tocsin_written_effect *effects;
    uint32_t effect_count;
};

typedef struct tocsin_duck {
    const tocsin_bus *cause, *bus;
    float gain, attack_seconds, release_seconds;
} tocsin_duck;

typedef struct tocsin_snapshot_level {
    const tocsin_bus *bus;
    tocsin_level level;
    float value;
} tocsin_snapshot_level;

typedef struct tocsin_snapshot {
    const char *name;
    uint64_t id;
    int32_t priority;
    float fade_in_seconds, fade_out_seconds;
    const tocsin_snapshot_level *levels;
    uint32_t level_count;
} tocsin_snapshot;

typedef struct tocsin_caption {
    const char *text, *speaker;
    tocsin_terms when;
    double at_seconds;     /* in the file */
    double length_seconds; /* 0 for until the next */
    uint32_t order;        /* as written */
} tocsin_caption;

/* Each returns NULL if there is none. */
const tocsin_parameter *tocsin_bank_find_parameter(const tocsin_bank *bank, const char *name);
const tocsin_snapshot *tocsin_bank_find_snapshot(const tocsin_bank *bank, const char *name);
const char *tocsin_bank_nearest_parameter(const tocsin_bank *bank, const char *name);
const char *tocsin_bank_nearest_snapshot(const tocsin_bank *bank, const char *name);
const char *tocsin_bank_nearest_bus(const tocsin_bank *bank, const char *name);

const tocsin_parameter *tocsin_bank_parameters(const tocsin_bank *bank, size_t *count);
const tocsin_snapshot *tocsin_bank_snapshots(const tocsin_bank *bank, size_t *count);
const tocsin_duck *tocsin_bank_ducks(const tocsin_bank *bank, size_t *count);

/* Says that an effect's file is longer than it keeps. */
void tocsin_effect_file_describe_cut(float most_seconds, tocsin_failure *failure);

/* Sets `name=value` pairs over an effect's settings. On failure some may have been set, so pass a copy. */
tocsin_result tocsin_effect_settings_read(const tocsin_effect_type *type, const char *text, float *settings,
                                          tocsin_failure *failure);

#endif

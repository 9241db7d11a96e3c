/* A bank as the engine reads it: every name resolved and every cascade folded. Nothing in it ever changes. */
#ifndef TOCSIN_BANK_BANK_H
#define TOCSIN_BANK_BANK_H

#include "bank/mix.h"
#include "files/files.h"
#include "tocsin/audio_file.h"

#define TOCSIN_MAX_BUSES 256
/* How deep groups may play groups, by a layer or as a start or stop sound. */
#define TOCSIN_MAX_NESTING 8
/* The most files that one play can start, nested groups included. */
#define TOCSIN_MAX_FILES_PER_PLAY 256

struct tocsin_channel {
    const char *name;
    uint64_t id; /* the hash of the name */
    uint32_t limit;
    bool per_emitter;
    tocsin_when_full when_full; /* already folded into the groups that name the channel and set none of their own */
};

/* One alternative of a layer. A bank may have hundreds of thousands, so the fields are narrow. */
typedef struct tocsin_choice {
    const tocsin_file *file; /* NULL for an optional file that is absent: picking it is silence */
    const char *path;        /* the file's, or as it was written for an absent one */
    const tocsin_properties *properties;
    tocsin_terms when;
    union {
        const char *const
            *entries; /* cue="1 4 chorus": the ids or labels, in some music, at which it may be mixed in */
        const struct tocsin_layer *track; /* with `is_track`: the layer that plays its group */
    };
    const struct tocsin_written_cue *cues; /* its own cues, from the XML; one replaces the file's cue of the same id */
    const tocsin_caption *captions;        /* in order of time */
    uint32_t cue_count, caption_count;
    uint16_t entry_count;
    bool is_track; /* it is a playlist's <track>, and has no file */
    float weight;
    const struct tocsin_node *node; /* where it is written; NULL for a file that is played directly */
} tocsin_choice;

typedef struct tocsin_written_cue {
    uint32_t id;
    tocsin_file_time at, length;
    const char *label; /* "" for none */
} tocsin_written_cue;

/* In one file. */
#define TOCSIN_MAX_TEMPO_CHANGES 1024

typedef struct tocsin_tempo_change {
    tocsin_file_time at;
    double bpm; /* these two are 0 where they stay as they were */
    uint32_t beats_per_bar;
} tocsin_tempo_change;

typedef struct tocsin_layer {
    const tocsin_properties *properties;
    tocsin_terms when; /* the layer plays only if these hold */
    const tocsin_choice *choices;
    const tocsin_group *group;      /* instead of choices: another group, scaled by the layer's gain and pitch */
    const struct tocsin_node *node; /* NULL for files written straight in the group */
    uint32_t choice_count;          /* may be 0, as may a group's layers: that is silence */
    /* If one of its paths has a `{key}`: all of them, in order. Otherwise none. */
    uint32_t path_count : 31;
    uint32_t
        is_sentence : 1; /* it has those, and is a playlist's: each path is a part, which plays if its terms hold */
    const struct tocsin_written_path *paths;
} tocsin_layer;

/* "" for none. */
const char *tocsin_layer_name(const tocsin_layer *layer);

/* Those that must hold for it to play. A <track> keeps its own in its layer, so that it hides no other. */
static inline tocsin_terms tocsin_choice_terms(const tocsin_choice *choice) {
    return choice->is_track ? choice->track->when : choice->when;
}

struct tocsin_group {
    const char *name;
    uint64_t id; /* the hash of the name */
    const tocsin_properties *properties;
    const tocsin_layer *layers; /* files written straight in the group make one layer */
    uint32_t layer_count;
    /* The choices of its first layer follow one another, and `looping` repeats the list, not a file. Its other layers
     * are its <track>s, whose `group` may be NULL. */
    bool is_playlist;
};

typedef struct tocsin_action {
    tocsin_terms when;
    const tocsin_group *group; /* NULL for silence */
} tocsin_action;

typedef struct tocsin_actor {
    const char *name;
    tocsin_terms conditions; /* its own and inherited; those of the engine, the emitter and the call go over them */
    const struct tocsin_actor_actions *actions;
} tocsin_actor;

#define TOCSIN_ANY_FACING (-1)

typedef struct tocsin_mark {
    float fraction; /* of the cycle; 1 for a frame past the last, which plays at the wrap */
    uint32_t frame; /* the frame that it falls in; the animation's `frames` at the wrap */
    int32_t facing; /* or TOCSIN_ANY_FACING */
    tocsin_terms when;
    const tocsin_group *group; /* what it plays; or NULL, and then... */
    const char *action;        /* ...this action of the entity's actor */
} tocsin_mark;

/* What it includes is already folded in, in this animation's own frames and facings. */
typedef struct tocsin_animation {
    const char *name;
    uint64_t id;     /* the hash of the name */
    uint32_t frames; /* 0 if not given */
    uint32_t loop_frame;
    uint32_t facings;
    float frames_per_second;   /* 0 if not given */
    bool picks_one;            /* pick="one": one mark at a time is picked at random, and the others are passed over */
    const tocsin_mark *sounds; /* its own sound and those of the included, played when it begins */
    uint32_t sound_count;
    const tocsin_mark *marks; /* in order of `fraction` */
    uint32_t mark_count;
} tocsin_animation;

/* Each returns NULL if there is none. */
const tocsin_animation *tocsin_bank_find_animation(const tocsin_bank *bank, const char *name);
const tocsin_group *tocsin_bank_find_group(const tocsin_bank *bank, const char *name);
const tocsin_actor *tocsin_bank_find_actor(const tocsin_bank *bank, const char *name);
const tocsin_bus *tocsin_bank_find_bus(const tocsin_bank *bank, const char *name);
/* Any file: a sound that the game has added, or else from the last source that has it. An audio file's extension may be
 * left out, or be another's, where that is unambiguous. Failing all else it may be presumed: see files/supplied.h. */
const tocsin_file *tocsin_bank_find_file(const tocsin_bank *bank, const char *path);

/* For "did you mean": the nearest name of a group or audio file, or of an actor; NULL if none is near. */
const char *tocsin_bank_nearest_sound(const tocsin_bank *bank, const char *name);
const char *tocsin_bank_nearest_actor(const tocsin_bank *bank, const char *name);

/* The actor's entries for one action, its own and those that it inherits and has not replaced. An entry replaces
 * each inherited one that has all of its terms, so one with no terms replaces them all. */
const tocsin_action *tocsin_actor_find_actions(const tocsin_actor *actor, const char *action, uint32_t *count);

size_t tocsin_bank_group_count(const tocsin_bank *bank);
/* In the order in which their names were first defined. NULL past the last. */
const tocsin_group *tocsin_bank_group_at(const tocsin_bank *bank, size_t index);
const tocsin_bus *tocsin_bank_buses(const tocsin_bank *bank, size_t *count);

/* What a file plays with when it is named by itself. */
const tocsin_properties *tocsin_bank_default_properties(const tocsin_bank *bank);

/* The properties that one call sets over a group's. */
typedef struct tocsin_overrides {
    uint64_t mask[2];
    tocsin_properties values;
    /* Room for a channel that the bank lacks: `values` points here, so the struct must stay put. */
    tocsin_channel channel;
    char channel_name[64];
    /* And for what else it may point to. */
    tocsin_sends sends;
    bool has_curves; /* of its own, which `values` lacks until tocsin_overrides_add_curves */
    /* Where `start_sound` or `stop_sound` names an audio file; `values` then has no group for it. Otherwise NULL. */
    const tocsin_file *start_file, *stop_file;
} tocsin_overrides;

/* Reads `name=value` pairs, parted by blanks, with quotes around a value that has some. `class=NAME` stands for all
 * that the class and its parents set, and the other pairs go over that. */
tocsin_result tocsin_overrides_read(const tocsin_bank *bank, const char *text, tocsin_overrides *overrides,
                                    tocsin_failure *failure);

/* Completes those that were read from `text`, with curves that last as long as the arena. False with no memory. */
bool tocsin_overrides_add_curves(const tocsin_bank *bank, const char *text, tocsin_overrides *overrides,
                                 tocsin_arena *arena);

/* Gain and pitch multiply; the others replace. The caller merges the curves. */
void tocsin_overrides_apply(const tocsin_overrides *overrides, tocsin_properties *properties);

/* Whether a source is loaded under that path or name. */
bool tocsin_bank_has_source(const tocsin_bank *bank, const char *path);
/* Reports that none is, and returns TOCSIN_ERROR_NOT_FOUND. */
tocsin_result tocsin_fail_no_source(const tocsin_context *context, const char *path);

#endif

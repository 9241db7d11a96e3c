/* What a dat says about sound. Ids are indexes, a negative one means none, and any may point at nothing. */
#ifndef TOCSIN_FORMATS_GENIE_DAT_H
#define TOCSIN_FORMATS_GENIE_DAT_H

#include "base/array.h"
#include "files/files.h"

/* A run of another array. */
typedef struct tocsin_genie_span {
    uint32_t first, count;
} tocsin_genie_span;

typedef struct tocsin_genie_item {
    char name[14];
    int16_t probability, civilisation;
    int32_t resource;
} tocsin_genie_item;

typedef struct tocsin_genie_cue {
    int32_t angle; /* negative when every angle has it */
    int16_t frame, sound;
} tocsin_genie_cue;

typedef struct tocsin_genie_delta {
    int16_t graphic, angle;
} tocsin_genie_delta;

/* An empty slot is all zeroes, but for `sound`. */
typedef struct tocsin_genie_graphic {
    tocsin_genie_span deltas, cues;
    uint16_t frames, angles;
    int16_t sound;
} tocsin_genie_graphic;

typedef enum tocsin_genie_slot {
    TOCSIN_GENIE_SELECT,
    TOCSIN_GENIE_MOVE,
    TOCSIN_GENIE_ATTACK,
    TOCSIN_GENIE_TRAINED,
    TOCSIN_GENIE_PLACED,
    TOCSIN_GENIE_DAMAGED,
    TOCSIN_GENIE_DIE,
    TOCSIN_GENIE_TRANSFORM,
    TOCSIN_GENIE_SLOT_COUNT
} tocsin_genie_slot;

typedef struct tocsin_genie_unit {
    int16_t sounds[TOCSIN_GENIE_SLOT_COUNT];
    int16_t class_id;
    uint8_t type; /* 0 for an empty slot */
    uint8_t swap_group;
} tocsin_genie_unit;

/* A slot in which one civilisation's unit differs from the first that has the unit. */
typedef struct tocsin_genie_variant {
    uint16_t unit, civilisation;
    int16_t sound;
    tocsin_genie_slot slot;
} tocsin_genie_variant;

typedef struct tocsin_genie_task {
    uint32_t unit;
    int16_t action, target_class, target_unit;
} tocsin_genie_task;

typedef struct tocsin_genie_dat {
    bool conquerors; /* or later */
    TOCSIN_ARRAY(tocsin_genie_span) sounds;
    TOCSIN_ARRAY(tocsin_genie_item) items;
    TOCSIN_ARRAY(tocsin_genie_graphic) graphics;
    TOCSIN_ARRAY(tocsin_genie_delta) deltas;
    TOCSIN_ARRAY(tocsin_genie_cue) cues;
    TOCSIN_ARRAY(int32_t) terrain_sounds;
    TOCSIN_ARRAY(tocsin_genie_task) tasks;
    TOCSIN_ARRAY(tocsin_genie_unit) units;
    TOCSIN_ARRAY(tocsin_genie_variant) variants;
} tocsin_genie_dat;

/* `dat` must be all zeroes, and is again after a failure. */
tocsin_result tocsin_genie_dat_read(const tocsin_context *context, tocsin_reader *packed, tocsin_genie_dat *dat,
                                    tocsin_failure *failure);
void tocsin_genie_dat_free(const tocsin_context *context, tocsin_genie_dat *dat);

#endif

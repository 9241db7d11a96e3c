/* Writes dats, for the tests and the benchmark. In these descriptions a sound or graphic of 0 means none. Every byte
 * that a reader has no use for is noise. */
#ifndef TOCSIN_TESTS_GENIE_WRITER_H
#define TOCSIN_TESTS_GENIE_WRITER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct dat_item {
    int sound, resource, probability, civilisation;
    const char *name;
} dat_item;

typedef struct dat_graphic {
    int id, sound, frames, angles;
    int cues[3][2];  /* frame and sound */
    int odd_sound;   /* of the first cue at odd angles, if it differs */
    int deltas[8];   /* at every angle... */
    int delta_angle; /* ...or at this one */
} dat_graphic;

typedef struct dat_unit {
    int id, type, class_id, swap_group;
    int select, move, attack, trained, placed;
    int task[3];         /* action, class and unit */
    int last_civ_select; /* if the last civilisation's differs */
} dat_unit;

/* Each list is in order of id. */
typedef struct dat_desc {
    int terrains; /* 32, 41 or 100 */
    int civilisations;
    int first_terrain_sound;
    const dat_item *items;
    size_t item_count;
    const dat_graphic *graphics;
    size_t graphic_count;
    const dat_unit *units;
    size_t unit_count;
} dat_desc;

typedef struct dat_bytes {
    uint8_t *data; /* to free */
    size_t count;
    size_t sounds_at, civilisations_at, first_unit_at;
    uint32_t noise;
} dat_bytes;

/* Inflated. */
dat_bytes dat_write(const dat_desc *desc);
/* To free. */
uint8_t *dat_deflate(const void *data, size_t bytes, size_t *packed_bytes);

#endif

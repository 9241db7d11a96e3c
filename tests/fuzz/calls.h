/* Reads bytes as a sequence of API calls on an engine that has the sample in Tocsin's XML. The calls are the
 * rows of engine/api/calls.def, so a change there gives old bytes a new meaning: keep a find as a plain test. */
#ifndef TOCSIN_TESTS_FUZZ_CALLS_H
#define TOCSIN_TESTS_FUZZ_CALLS_H

#include "fuzz/bundle.h"
#include "tocsin/strategy.h"
#include "tocsin/tocsin.h"

typedef struct caller {
    const uint8_t *next, *end;
    tocsin_engine *engine;
    tocsin_strategy *strategy;
    tocsin_source_desc source; /* what it unloads and loads again */
    const char *folder;        /* the same on the disk, for the calls that load a path; may be NULL */
    bool is_tame;              /* passes no NaN, infinity or other absurd number */
    bool is_recordable;        /* makes no call that a recording lacks */
    tocsin_sound sounds[8];
    tocsin_emitter emitters[4];
    const void *state; /* the last that was saved */
    size_t state_bytes;
    /* Room for a copy of each state, if another thread's save could take the engine's own bytes away; or NULL. */
    uint8_t *state_copy;
    size_t state_copy_bytes;
} caller;

/* Makes one call. None renders or updates. */
void call_once(caller *game);
/* 0 once the bytes have run out. */
uint8_t call_byte(caller *game);
void call_write_noise(uint8_t *data, size_t bytes, uint64_t seed);

#endif

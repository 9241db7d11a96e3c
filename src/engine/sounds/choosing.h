/* Chooses one of a layer's files. */
#ifndef TOCSIN_ENGINE_SOUNDS_CHOOSING_H
#define TOCSIN_ENGINE_SOUNDS_CHOOSING_H

#include "bank/written_paths.h"
#include "base/random.h"
#include "engine/names/conditions.h"
#include "mixer/sample_source.h"

#define TOCSIN_MASKED_CHOICES 64

/* What the picks from one layer remember. */
typedef struct tocsin_picker {
    uint32_t last; /* the index of the last pick, plus 1 */
    uint32_t choice_count;
    bool *played; /* in this round of a shuffle */
} tocsin_picker;

/* Which of a layer's choices may be picked. */
typedef struct tocsin_candidates {
    const tocsin_layer *layer;
    const tocsin_condition_stack *conditions; /* NULL if no choice has a `when` */
    const tocsin_cue *cue;                    /* only the choices that name it; or NULL */
    uint32_t term_count;                      /* the most specific choices hide the others */
    uint32_t first, count;
    double weight;
    uint64_t language; /* that its paths with keys all take; or 0 */
    uint64_t mask;     /* which of the first TOCSIN_MASKED_CHOICES they are; only the rest need `conditions` */
} tocsin_candidates;

/* `cue` may be NULL. `conditions` must outlast the result. */
tocsin_candidates tocsin_candidates_of(const tocsin_layer *layer, const tocsin_condition_stack *conditions,
                                       const tocsin_cue *cue);

/* The choices that a path with keys stands for under the conditions; or NULL. */
const tocsin_path_run *tocsin_path_run_under(const tocsin_written_path *path, const tocsin_condition_stack *conditions);

/* How many lie after the last pick. There must be a candidate. */
uint32_t tocsin_candidates_left(const tocsin_candidates *candidates, const tocsin_picker *picker);

/* Returns the index of a choice. There must be a candidate. A NULL `picker` picks at random. */
uint32_t tocsin_choose(const tocsin_context *context, tocsin_random *random, const tocsin_candidates *candidates,
                       tocsin_order order, tocsin_picker *picker);

/* One of the entries of an action that hold and have the most terms; NULL if none holds. */
const tocsin_action *tocsin_choose_action(tocsin_random *random, const tocsin_action *actions, uint32_t count,
                                          const tocsin_condition_stack *conditions);

/* Equal as long as the conditions allow the same layers and files of the group. */
uint64_t tocsin_group_choices_hash(const tocsin_group *group, const tocsin_condition_stack *conditions);

/* Whether `text` is the cue's id or label. */
bool tocsin_cue_is(const tocsin_cue *cue, const char *text);
/* Whether some file of the group names this cue under the conditions; or, for NULL, any cue. */
bool tocsin_group_has_cue(const tocsin_group *group, const tocsin_condition_stack *conditions, const tocsin_cue *cue);

#endif

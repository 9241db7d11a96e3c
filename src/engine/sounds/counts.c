#include "engine/sounds/counts.h"

#include "engine/sounds/scopes.h"

#include <string.h>

enum {
    MOST_REFUSALS = 65536
};

/* How long a refused play counts before any of its group has sounded. */
#define GUESSED_SECONDS 0.5

tocsin_scope *tocsin_counts_scope(tocsin_sounds *sounds, uint64_t group_id) {
    return tocsin_mix_counts_group(sounds->mix, group_id)
               ? tocsin_scope_get(sounds, group_id + TOCSIN_LIMIT_COUNT, NULL)
               : NULL;
}

void tocsin_counts_note_refusal(tocsin_sounds *sounds, uint64_t group_id) {
    tocsin_scope *scope = tocsin_counts_scope(sounds, group_id);
    if (scope && scope->refused_frames.count < MOST_REFUSALS)
        (void)TOCSIN_PUSH(sounds->context, scope->refused_frames, sounds->time->now);
}

static size_t count_instances(tocsin_sounds *sounds, uint64_t group_id) {
    tocsin_scope *scope = tocsin_counts_scope(sounds, group_id);
    if (!scope)
        return 0;
    const int64_t oldest_frame =
        sounds->time->now -
        (scope->usual_frames ? scope->usual_frames : tocsin_time_frames(sounds->time, GUESSED_SECONDS));
    int64_t *frames = scope->refused_frames.items;
    size_t over = 0;
    while (over < scope->refused_frames.count && frames[over] <= oldest_frame)
        over++;
    scope->refused_frames.count -= over;
    if (over)
        memmove(frames, frames + over, scope->refused_frames.count * sizeof *frames);
    return scope->slot_count + scope->refused_frames.count;
}

void tocsin_counts_update(tocsin_sounds *sounds) {
    size_t count = 0;
    const tocsin_parameter *const *parameters = tocsin_mix_counted_parameters(sounds->mix, &count);
    for (size_t i = 0; i < count; i++) {
        size_t instances = 0;
        for (size_t k = 0; k < parameters[i]->group_count; k++)
            instances += count_instances(sounds, parameters[i]->group_ids[k]);
        tocsin_parameter_set(sounds->mix, parameters[i], NULL, (float)instances, false);
    }
}

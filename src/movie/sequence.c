/* Movies one after another, under the player's input. */
#include "movie/player.h"

#include "base/memory.h"
#include "base/report.h"
#include "base/sized.h"

#include <math.h>

struct tocsin_movie_sequence {
    tocsin_engine *engine;
    tocsin_movie_desc desc;
    tocsin_movie *movie; /* that of `index`, once an update has opened it */
    size_t index, count;
    bool is_paused;
    tocsin_result result;
    char *paths[];
};

tocsin_result tocsin_movie_sequence_open(tocsin_engine *engine, const char *const *paths, size_t count,
                                         const tocsin_movie_desc *desc, tocsin_movie_sequence **sequence) {
    const tocsin_context *context = engine ? &tocsin_get_desc(engine)->context : NULL;
    if (sequence)
        *sequence = NULL;
    bool is_given = engine && sequence;
    for (size_t i = 0; i < count; i++)
        is_given = is_given && paths && paths[i];
    if (!is_given)
        return tocsin_fail(context, TOCSIN_ERROR_ARGUMENT, TOCSIN_NOWHERE, "tocsin_movie_sequence_open was given NULL");
    tocsin_movie_desc given;
    if (TOCSIN_READ_DESC(context, desc, &given, tocsin_movie_defaults))
        return TOCSIN_ERROR_ARGUMENT;
    tocsin_movie_sequence *made = tocsin_allocate(context, 1, sizeof *made + count * sizeof *made->paths);
    if (!made)
        return tocsin_fail_memory(context);
    made->engine = engine;
    made->desc = given;
    for (; made->count < count; made->count++) {
        made->paths[made->count] = tocsin_copy_text(context, paths[made->count]);
        if (!made->paths[made->count]) {
            tocsin_movie_sequence_close(made);
            return tocsin_fail_memory(context);
        }
    }
    *sequence = made;
    return TOCSIN_OK;
}

void tocsin_movie_sequence_close(tocsin_movie_sequence *sequence) {
    if (!sequence)
        return;
    const tocsin_context *context = &tocsin_get_desc(sequence->engine)->context;
    tocsin_movie_close(sequence->movie);
    for (size_t i = 0; i < sequence->count; i++)
        tocsin_free(context, sequence->paths[i]);
    tocsin_free(context, sequence);
}

static void go_to(tocsin_movie_sequence *sequence, size_t index) {
    tocsin_movie_close(sequence->movie);
    sequence->movie = NULL;
    sequence->index = index;
}

void tocsin_movie_sequence_input(tocsin_movie_sequence *sequence, tocsin_movie_input input) {
    switch (input) {
    case TOCSIN_MOVIE_LEFT_BUTTON:
    case TOCSIN_MOVIE_RIGHT_BUTTON:
    case TOCSIN_MOVIE_ENTER:
    case TOCSIN_MOVIE_SPACE:
        /* A press skips only a movie that the player has seen. */
        if (sequence->movie)
            go_to(sequence, sequence->index + 1);
        break;
    case TOCSIN_MOVIE_ESCAPE:
        go_to(sequence, sequence->count);
        break;
    case TOCSIN_MOVIE_FOCUS_LOST:
    case TOCSIN_MOVIE_FOCUS_GAINED:
        sequence->is_paused = input == TOCSIN_MOVIE_FOCUS_LOST;
        if (sequence->movie)
            tocsin_movie_set_paused(sequence->movie, sequence->is_paused);
        break;
    }
}

static void note(tocsin_movie_sequence *sequence, tocsin_result result) {
    if (sequence->result == TOCSIN_OK && result != TOCSIN_ERROR_NOT_FOUND)
        sequence->result = result;
}

tocsin_movie_status tocsin_movie_sequence_update(tocsin_movie_sequence *sequence) {
    for (; sequence->index < sequence->count; go_to(sequence, sequence->index + 1)) {
        if (!sequence->movie)
            note(sequence, tocsin_movie_find(sequence->engine, sequence->paths[sequence->index], &sequence->desc, true,
                                             &sequence->movie));
        if (!sequence->movie)
            continue;
        tocsin_movie_set_paused(sequence->movie, sequence->is_paused);
        tocsin_movie_status status = tocsin_movie_update(sequence->movie);
        note(sequence, status.result);
        if (status.seconds < ceil(tocsin_movie_pictures_end_seconds(sequence->movie))) {
            status.is_ended = false;
            status.result = sequence->result;
            return status;
        }
    }
    return (tocsin_movie_status){.is_ended = true, .result = sequence->result};
}

size_t tocsin_movie_sequence_index(const tocsin_movie_sequence *sequence) {
    return sequence->index;
}

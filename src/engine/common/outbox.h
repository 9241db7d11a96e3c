/* The way from the game's thread to the mixer. Commands are staged, and go as one batch at each update. */
#ifndef TOCSIN_ENGINE_COMMON_OUTBOX_H
#define TOCSIN_ENGINE_COMMON_OUTBOX_H

#include "mixer/mixer.h"

typedef struct tocsin_garbage {
    void *memory;
    void (*destroy)(const tocsin_context *context, void *memory);
    uint64_t batch_serial; /* 0 until the batch is known */
} tocsin_garbage;

/* See journal.h. */
typedef enum tocsin_exactness {
    TOCSIN_EXACT_NO,
    TOCSIN_EXACT_RECORDING,
    TOCSIN_EXACT_REPLAYING,
} tocsin_exactness;

typedef struct tocsin_outbox {
    const tocsin_context *context;
    tocsin_mixer *mixer;
    tocsin_commands staged;
    tocsin_batch *oldest, *newest; /* the mixer's chain */
    tocsin_batch *spare;
    bool keeps_apart; /* the next batch must be one of its own */
    tocsin_exactness exactness;
    uint64_t told_serial; /* in a recording: the last batch that tocsin_outbox_next_taken has told of */
    int64_t hold_frame;   /* in a replay: the next batch is held back until then */
    tocsin_scheduled *spare_scheduled;
    uint64_t scheduled_count; /* ever */
    TOCSIN_ARRAY(tocsin_scheduled *) scheduled_blocks;
    TOCSIN_ARRAY(tocsin_garbage) garbage;
} tocsin_outbox;

/* Makes the mixer too. False if there is no memory; the outbox must still be destroyed. */
bool tocsin_outbox_init(tocsin_outbox *outbox, const tocsin_context *context, uint32_t rate_hz,
                        const tocsin_kernels *kernels);
void tocsin_outbox_destroy(tocsin_outbox *outbox);

/* Stages a command for a frame, or for TOCSIN_NOW, and returns it for the caller to fill. NULL if there is no memory.
 */
tocsin_command *tocsin_outbox_claim(tocsin_outbox *outbox, int64_t frame);

/* Inline, so that the command is built where it goes. False if there is no memory. */
static inline bool tocsin_outbox_stage(tocsin_outbox *outbox, tocsin_command command, int64_t frame) {
    tocsin_commands *commands = &outbox->staged;
    tocsin_command *staged = frame == TOCSIN_NOW && commands->count < commands->capacity
                                 ? &commands->items[commands->count++]
                                 : tocsin_outbox_claim(outbox, frame);
    if (staged)
        *staged = command;
    return staged != NULL;
}

/* Makes sure that so many more commands for TOCSIN_NOW, and so many discards, will succeed. */
bool tocsin_outbox_reserve(tocsin_outbox *outbox, size_t commands, size_t discards);

/* Destroys something of the mixer's once the staged commands have replaced it. Room must have been reserved. */
void tocsin_outbox_discard(tocsin_outbox *outbox, void *memory, void (*destroy)(const tocsin_context *, void *));

/* A batch that holds the staged commands and has room for so many more starts and placements. If the mixer lags, it is
 * the last one, taken back. NULL if there is no memory, and then the commands stay staged. */
tocsin_batch *tocsin_outbox_open(tocsin_outbox *outbox, size_t starts, size_t placements);
/* What has been staged since it was opened goes with it, or with the next if there is no memory. */
void tocsin_outbox_send(tocsin_outbox *outbox, tocsin_batch *batch);

/* A command that the mixer has yet to run. */
typedef struct tocsin_due_command {
    const tocsin_command *command;
    int64_t frame;   /* or TOCSIN_NOW */
    uint64_t serial; /* if it is scheduled */
} tocsin_due_command;

typedef TOCSIN_ARRAY(tocsin_due_command) tocsin_due_commands;

/* Lists those that had not run when the mixer was at `frame` and had taken that batch, in the order staged. They last
 * until anything more is staged or sent. False if there is no memory. */
bool tocsin_outbox_list_due(const tocsin_outbox *outbox, int64_t frame, uint64_t batch_serial,
                            tocsin_due_commands *due);

/* Has the next batch be one of its own, as when those before it are for another output. */
void tocsin_outbox_keep_apart(tocsin_outbox *outbox);
void tocsin_outbox_set_exactness(tocsin_outbox *outbox, tocsin_exactness exactness);
/* In a replay: the mixer may not take the next batch before this frame. */
void tocsin_outbox_hold_until(tocsin_outbox *outbox, int64_t frame);

/* In a recording: the frame at which the mixer took each batch in turn. False if it has yet to take the next. */
bool tocsin_outbox_next_taken(tocsin_outbox *outbox, int64_t *frame);
/* In a replay: lets the mixer have the batches whose frames have come. Returns the next one's, or TOCSIN_NEVER. */
int64_t tocsin_outbox_let_go(tocsin_outbox *outbox);

#endif

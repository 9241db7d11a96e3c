#include "engine/common/outbox.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_BATCHES_IN_FLIGHT = 4,
    SCHEDULED_BLOCK_ITEMS = 64,
};

bool tocsin_outbox_init(tocsin_outbox *outbox, const tocsin_context *context, uint32_t rate_hz,
                        const tocsin_kernels *kernels) {
    outbox->context = context;
    outbox->oldest = outbox->newest = tocsin_allocate(context, 1, sizeof *outbox->oldest);
    if (!outbox->oldest)
        return false;
    TOCSIN_STORE(&outbox->oldest->state, TOCSIN_BATCH_TAKEN);
    outbox->mixer = tocsin_mixer_create(context, rate_hz, kernels, outbox->oldest);
    return outbox->mixer != NULL;
}

static void free_batches(const tocsin_context *context, tocsin_batch *batch) {
    while (batch) {
        tocsin_batch *next = TOCSIN_LOAD(&batch->next);
        TOCSIN_ARRAY_FREE(context, batch->starts);
        TOCSIN_ARRAY_FREE(context, batch->details);
        TOCSIN_ARRAY_FREE(context, batch->commands);
        TOCSIN_ARRAY_FREE(context, batch->placements);
        TOCSIN_ARRAY_FREE(context, batch->indirects);
        TOCSIN_ARRAY_FREE(context, batch->outlets);
        tocsin_free(context, batch);
        batch = next;
    }
}

void tocsin_outbox_destroy(tocsin_outbox *outbox) {
    const tocsin_context *context = outbox->context;
    free_batches(context, outbox->oldest);
    free_batches(context, outbox->spare);
    for (size_t i = 0; i < outbox->scheduled_blocks.count; i++)
        tocsin_free(context, outbox->scheduled_blocks.items[i]);
    for (size_t i = 0; i < outbox->garbage.count; i++)
        outbox->garbage.items[i].destroy(context, outbox->garbage.items[i].memory);
    TOCSIN_ARRAY_FREE(context, outbox->scheduled_blocks);
    TOCSIN_ARRAY_FREE(context, outbox->garbage);
    TOCSIN_ARRAY_FREE(context, outbox->staged);
    tocsin_mixer_destroy(context, outbox->mixer);
}

static tocsin_scheduled *take_scheduled(tocsin_outbox *outbox) {
    if (!outbox->spare_scheduled)
        outbox->spare_scheduled = TOCSIN_EXCHANGE(&outbox->mixer->spent, NULL);
    if (!outbox->spare_scheduled) {
        tocsin_scheduled *block = tocsin_allocate(outbox->context, SCHEDULED_BLOCK_ITEMS, sizeof *block);
        if (!block || !TOCSIN_PUSH(outbox->context, outbox->scheduled_blocks, block)) {
            tocsin_free(outbox->context, block);
            return NULL;
        }
        for (size_t i = 1; i < SCHEDULED_BLOCK_ITEMS; i++)
            block[i - 1].next = &block[i];
        outbox->spare_scheduled = block;
    }
    tocsin_scheduled *scheduled = outbox->spare_scheduled;
    outbox->spare_scheduled = scheduled->next;
    return scheduled;
}

bool tocsin_outbox_reserve(tocsin_outbox *outbox, size_t commands, size_t discards) {
    return TOCSIN_RESERVE(outbox->context, outbox->staged, outbox->staged.count + commands) &&
           TOCSIN_RESERVE(outbox->context, outbox->garbage, outbox->garbage.count + discards);
}

tocsin_command *tocsin_outbox_claim(tocsin_outbox *outbox, int64_t frame) {
    if (!TOCSIN_RESERVE(outbox->context, outbox->staged, outbox->staged.count + 1))
        return NULL;
    if (frame == TOCSIN_NOW)
        return &outbox->staged.items[outbox->staged.count++];
    tocsin_scheduled *scheduled = take_scheduled(outbox);
    if (!scheduled)
        return NULL;
    *scheduled = (tocsin_scheduled){.by_frame.key = frame, .serial = ++outbox->scheduled_count};
    outbox->staged.items[outbox->staged.count++] =
        (tocsin_command){.kind = TOCSIN_COMMAND_SCHEDULE, .on.scheduled = scheduled};
    return &scheduled->command;
}

void tocsin_outbox_discard(tocsin_outbox *outbox, void *memory, void (*destroy)(const tocsin_context *, void *)) {
    if (memory)
        outbox->garbage.items[outbox->garbage.count++] = (tocsin_garbage){memory, destroy, 0};
}

static void collect(tocsin_outbox *outbox, uint64_t taken_serial) {
    while (outbox->oldest->serial < taken_serial) {
        tocsin_batch *batch = outbox->oldest;
        outbox->oldest = TOCSIN_LOAD(&batch->next);
        batch->starts.count = batch->details.count = batch->commands.count = batch->placements.count = 0;
        batch->indirects.count = batch->outlets.count = 0;
        TOCSIN_STORE(&batch->next, outbox->spare);
        outbox->spare = batch;
    }
    size_t kept = 0;
    for (size_t i = 0; i < outbox->garbage.count; i++) {
        const tocsin_garbage garbage = outbox->garbage.items[i];
        if (garbage.batch_serial && garbage.batch_serial <= taken_serial)
            garbage.destroy(outbox->context, garbage.memory);
        else
            outbox->garbage.items[kept++] = garbage;
    }
    outbox->garbage.count = kept;
}

static bool move_staged(tocsin_outbox *outbox, tocsin_batch *batch) {
    const tocsin_commands staged = outbox->staged;
    if (!TOCSIN_RESERVE(outbox->context, batch->commands, batch->commands.count + staged.count))
        return false;
    if (staged.count)
        memcpy(batch->commands.items + batch->commands.count, staged.items, staged.count * sizeof *staged.items);
    batch->commands.count += staged.count;
    outbox->staged.count = 0;
    return true;
}

tocsin_batch *tocsin_outbox_open(tocsin_outbox *outbox, size_t starts, size_t placements) {
    const uint64_t taken_serial = TOCSIN_LOAD(&outbox->mixer->batch_serial);
    collect(outbox, outbox->exactness == TOCSIN_EXACT_RECORDING ? outbox->told_serial : taken_serial);
    int state = TOCSIN_BATCH_SENT;
    tocsin_batch *batch = outbox->newest;
    if (outbox->keeps_apart || outbox->exactness || batch->serial - taken_serial < MOST_BATCHES_IN_FLIGHT ||
        !TOCSIN_REPLACE(&batch->state, &state, TOCSIN_BATCH_WRITING)) {
        batch = outbox->spare = outbox->spare ? outbox->spare : tocsin_allocate(outbox->context, 1, sizeof *batch);
        if (!batch)
            return NULL;
        batch->serial = outbox->newest->serial + 1;
    }
    /* Each batch has room for a few starts from the first, so that a quiet game soon stops allocating. */
    if (!TOCSIN_RESERVE(outbox->context, batch->starts, batch->starts.count + starts + 1) ||
        !TOCSIN_RESERVE(outbox->context, batch->details, 1) ||
        !TOCSIN_RESERVE(outbox->context, batch->placements, batch->placements.count + placements) ||
        !move_staged(outbox, batch)) {
        TOCSIN_STORE(&batch->state, TOCSIN_BATCH_SENT);
        return NULL;
    }
    outbox->keeps_apart = false;
    for (size_t i = outbox->garbage.count; i && !outbox->garbage.items[i - 1].batch_serial; i--)
        outbox->garbage.items[i - 1].batch_serial = batch->serial;
    return batch;
}

void tocsin_outbox_send(tocsin_outbox *outbox, tocsin_batch *batch) {
    move_staged(outbox, batch);
    const bool is_empty =
        !batch->starts.count && !batch->commands.count && !batch->placements.count && !batch->outlets.count;
    batch->frame = outbox->hold_frame;
    TOCSIN_STORE(&batch->state, outbox->exactness == TOCSIN_EXACT_REPLAYING ? TOCSIN_BATCH_WRITING : TOCSIN_BATCH_SENT);
    if (batch == outbox->newest || (is_empty && !outbox->exactness))
        return;
    outbox->spare = TOCSIN_LOAD(&batch->next);
    TOCSIN_STORE(&batch->next, NULL);
    TOCSIN_STORE(&outbox->newest->next, batch);
    outbox->newest = batch;
}

static tocsin_due_command due_of(const tocsin_scheduled *scheduled) {
    return (tocsin_due_command){&scheduled->command, scheduled->by_frame.key, scheduled->serial};
}

/* Lowers `*first_serial` to that of the first among them that is scheduled. */
static bool list_untaken(const tocsin_context *context, const tocsin_commands *commands, tocsin_due_commands *due,
                         uint64_t *first_serial) {
    for (size_t i = 0; i < commands->count; i++) {
        const tocsin_command *command = &commands->items[i];
        const bool is_scheduled = command->kind == TOCSIN_COMMAND_SCHEDULE;
        if (!TOCSIN_PUSH(context, *due,
                         is_scheduled ? due_of(command->on.scheduled) : (tocsin_due_command){command, TOCSIN_NOW, 0}))
            return false;
        *first_serial = is_scheduled ? TOCSIN_MIN(*first_serial, command->on.scheduled->serial) : *first_serial;
    }
    return true;
}

static int compare_serials(const void *first, const void *second) {
    const uint64_t a = ((const tocsin_due_command *)first)->serial, b = ((const tocsin_due_command *)second)->serial;
    return (a > b) - (a < b);
}

bool tocsin_outbox_list_due(const tocsin_outbox *outbox, int64_t frame, uint64_t batch_serial,
                            tocsin_due_commands *due) {
    const tocsin_context *context = outbox->context;
    tocsin_due_commands untaken = {0};
    uint64_t first_serial = UINT64_MAX;
    bool has_memory = true;
    for (const tocsin_batch *batch = outbox->oldest; batch; batch = TOCSIN_LOAD(&batch->next))
        has_memory &= batch->serial <= batch_serial || list_untaken(context, &batch->commands, &untaken, &first_serial);
    has_memory &= list_untaken(context, &outbox->staged, &untaken, &first_serial);
    for (size_t i = 0; i < outbox->scheduled_blocks.count * SCHEDULED_BLOCK_ITEMS; i++) {
        const tocsin_scheduled *scheduled =
            &outbox->scheduled_blocks.items[i / SCHEDULED_BLOCK_ITEMS][i % SCHEDULED_BLOCK_ITEMS];
        if (scheduled->serial && scheduled->serial < first_serial && scheduled->by_frame.key >= frame)
            has_memory &= TOCSIN_PUSH(context, *due, due_of(scheduled));
    }
    if (due->count > 1)
        qsort(due->items, due->count, sizeof *due->items, compare_serials);
    for (size_t i = 0; i < untaken.count; i++)
        has_memory &= TOCSIN_PUSH(context, *due, untaken.items[i]);
    tocsin_free(context, untaken.items);
    return has_memory;
}

void tocsin_outbox_keep_apart(tocsin_outbox *outbox) {
    outbox->keeps_apart = true;
}

void tocsin_outbox_set_exactness(tocsin_outbox *outbox, tocsin_exactness exactness) {
    outbox->exactness = exactness;
}

void tocsin_outbox_hold_until(tocsin_outbox *outbox, int64_t frame) {
    outbox->hold_frame = frame;
}

bool tocsin_outbox_next_taken(tocsin_outbox *outbox, int64_t *frame) {
    if (outbox->told_serial == TOCSIN_LOAD(&outbox->mixer->batch_serial))
        return false;
    collect(outbox, ++outbox->told_serial);
    *frame = outbox->oldest->frame;
    return true;
}

int64_t tocsin_outbox_let_go(tocsin_outbox *outbox) {
    for (tocsin_batch *batch = outbox->oldest; batch; batch = TOCSIN_LOAD(&batch->next)) {
        if (TOCSIN_LOAD(&batch->state) != TOCSIN_BATCH_WRITING)
            continue;
        if (outbox->exactness && batch->frame > TOCSIN_LOAD(&outbox->mixer->mixed_frame))
            return batch->frame;
        TOCSIN_STORE(&batch->state, TOCSIN_BATCH_SENT);
    }
    return TOCSIN_NEVER;
}

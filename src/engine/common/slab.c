#include "engine/common/slab.h"

#include "base/bits.h"

#include <string.h>

enum {
    BLOCK_RECORDS = 16
};

static void push(void **list, void *item) {
    memcpy(item, list, sizeof *list);
    *list = item;
}

static void *pop(void **list) {
    void *item = *list;
    memcpy(list, item, sizeof *list);
    return item;
}

void *tocsin_slab_take(const tocsin_context *context, tocsin_slab *slab, size_t record_bytes) {
    if (!slab->spare) {
        const size_t stride_bytes = (record_bytes + TOCSIN_LINE_BYTES - 1) / TOCSIN_LINE_BYTES * TOCSIN_LINE_BYTES;
        char *block = tocsin_allocate_aligned(context, 1, TOCSIN_LINE_BYTES + BLOCK_RECORDS * stride_bytes);
        if (!block)
            return NULL;
        push(&slab->blocks, block);
        for (size_t i = BLOCK_RECORDS; i--;)
            push(&slab->spare, block + TOCSIN_LINE_BYTES + i * stride_bytes);
    }
    void *record = pop(&slab->spare);
    tocsin_clear(record, record_bytes);
    return record;
}

void tocsin_slab_give(tocsin_slab *slab, void *record) {
    push(&slab->spare, record);
}

void tocsin_slab_free(const tocsin_context *context, tocsin_slab *slab) {
    while (slab->blocks)
        tocsin_free_aligned(context, pop(&slab->blocks));
    slab->spare = NULL;
}

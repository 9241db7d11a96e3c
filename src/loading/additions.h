/* The sounds that the game has added, on their way into its bank. To link a bank for each would be slow, so they gather
 * here until a name is next looked up. For whoever holds the engine's lock; `bank` is always the engine's. */
#ifndef TOCSIN_LOADING_ADDITIONS_H
#define TOCSIN_LOADING_ADDITIONS_H

#include "bank/added.h"
#include "bank/bank.h"

/* All zeroes is one with nothing pending. */
typedef struct tocsin_additions {
    bool is_pending;
    tocsin_bearing bearing; /* the most of any that is pending */
    tocsin_added all;       /* while `is_pending`: all that the next bank is to have */
} tocsin_additions;

/* All that are added now. `bank` may be NULL. */
const tocsin_added *tocsin_additions_get(const tocsin_additions *additions, const tocsin_bank *bank);

/* Adds a loose file, and takes a reference of its own. With `may_skip_link`, one that bears on nothing else in
 * the bank goes straight into it. False with no memory. */
bool tocsin_additions_put(const tocsin_context *context, tocsin_additions *additions, tocsin_bank *bank,
                          const tocsin_file *file, bool may_skip_link);
/* False with no memory. */
bool tocsin_additions_remove(const tocsin_context *context, tocsin_additions *additions, const tocsin_bank *bank,
                             const tocsin_file *file);

/* A bank with the sources of `wanted` and all that are added now, to release. It is `wanted` itself if that has them.
 * NULL with no memory. */
tocsin_bank *tocsin_additions_link(const tocsin_context *context, const tocsin_additions *additions,
                                   const tocsin_bank *bank, tocsin_bank *wanted);

/* For when the bank has them all, and at the end. */
void tocsin_additions_clear(tocsin_additions *additions);

#endif

/* The mounts whose callbacks only the game's thread may call. The engine keeps a reference to each until nothing else
 * has one, so that it is that thread which frees them. For whoever holds the engine's lock. */
#ifndef TOCSIN_LOADING_BOUND_H
#define TOCSIN_LOADING_BOUND_H

#include "bank/bank.h"
#include "base/array.h"

typedef TOCSIN_ARRAY(tocsin_mount *) tocsin_bound_mounts;

/* Adds those of a bank. False with no memory. */
bool tocsin_bound_add(const tocsin_context *context, tocsin_bound_mounts *mounts, const tocsin_bank *bank);

/* Once an update: binds them to this thread, and frees those that are no longer used. */
void tocsin_bound_attend(tocsin_bound_mounts *mounts);

void tocsin_bound_free(const tocsin_context *context, tocsin_bound_mounts *mounts);

#endif

/* Makes a bank of sources. Any thread. */
#ifndef TOCSIN_BANK_LINK_H
#define TOCSIN_BANK_LINK_H

#include "bank/linked.h"

/* Makes a bank of the sources, and takes a reference to each. It has the added sounds of `base`, which may be NULL,
 * and otherwise holds the same whatever that is. But only what may differ from `base` is linked, the rest is shared
 * with it, and a problem that `base` had too is not reported again. `*bank` is NULL on TOCSIN_ERROR_MEMORY, which is
 * not yet reported. */
tocsin_result tocsin_bank_link(const tocsin_context *context, tocsin_stack stack, const tocsin_bank *base,
                               tocsin_bank **bank);

/* The same, with other added sounds. */
tocsin_result tocsin_bank_link_added(const tocsin_context *context, tocsin_stack stack, const tocsin_added *added,
                                     const tocsin_bank *base, tocsin_bank **bank);

/* As the first, of `stack` with `source` at `place`: instead of the source that is there, or on top if that is the end.
 * A NULL `source` takes out the one that is there. */
tocsin_result tocsin_bank_link_with(const tocsin_context *context, tocsin_stack stack, size_t place,
                                    tocsin_source *source, const tocsin_bank *base, tocsin_bank **bank);

#endif

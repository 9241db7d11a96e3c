/* The curves and the sends of sounds and buses. For the thread that links. */
#ifndef TOCSIN_BANK_LINK_SHAPES_H
#define TOCSIN_BANK_LINK_SHAPES_H

#include "bank/keys.h"
#include "bank/linker.h"

/* The curves or the sends of a setting, which point to handles. NULL for none, or after a mistake. */
const void *tocsin_link_shape(tocsin_linker *linker, const tocsin_setting *setting);
/* The curves of a value that has no key: see tocsin_curves_read. NULL after a mistake, which it reports. */
const tocsin_curves *tocsin_link_curves(tocsin_linker *linker, const tocsin_key_row *row, const char *text,
                                        tocsin_location where);

/* A sound's curves with `over` on top of them; or with one NAME_by, where `none` hides what is inherited. */
tocsin_curve_list tocsin_link_curve_list(tocsin_linker *linker, tocsin_curve_list under, tocsin_curve_list over,
                                         tocsin_location where);
tocsin_curve_list tocsin_link_curve_setting(tocsin_linker *linker, tocsin_curve_list under,
                                            const tocsin_setting *setting);

#endif

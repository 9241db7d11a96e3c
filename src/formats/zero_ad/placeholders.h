/* Names of groups with placeholders, such as "voice/{lang}/{gender}.xml". Each placeholder becomes a condition, and
 * the name stands for every group that fits it. */
#ifndef TOCSIN_FORMATS_ZERO_AD_PLACEHOLDERS_H
#define TOCSIN_FORMATS_ZERO_AD_PLACEHOLDERS_H

#include "base/map.h"
#include "formats/zero_ad/mod.h"

#define TOCSIN_MOST_PLACEHOLDERS 16

/* One group that a name stands for, and the conditions under which it does. */
typedef struct tocsin_filled_name {
    struct tocsin_filled_name *next;
    const char *group, *when;
} tocsin_filled_name;

typedef struct tocsin_name_pattern {
    tocsin_filled_name *names;
    bool has_own_group; /* one of them is of this source, and not of one under it */
} tocsin_name_pattern;

typedef struct tocsin_placeholders {
    const tocsin_mod *mod;
    const char *keys[TOCSIN_MOST_PLACEHOLDERS]; /* without their braces */
    size_t count;
    tocsin_map patterns;
    size_t steps; /* of all the matching so far */
} tocsin_placeholders;

/* It begins with the game's own keys, `lang` and `phenotype`. */
tocsin_placeholders tocsin_placeholders_start(const tocsin_mod *mod);
void tocsin_placeholders_free(tocsin_placeholders *placeholders);

/* Adds the keys that the element's text uses. */
void tocsin_placeholders_add(tocsin_placeholders *placeholders, const tocsin_tag *event);

/* What the element's text stands for, once its keys have been added. NULL for a plain name. */
const tocsin_name_pattern *tocsin_placeholders_expand(tocsin_placeholders *placeholders, const tocsin_tag *event);

/* The value that the game gives a key when the entity has none; or NULL. */
const char *tocsin_placeholder_fallback(const char *key);

#endif

/* Finds a part of a definition again after its file has been changed in a text editor. Any thread.
 *
 * A layer or a file has no lasting name, and its number changes when another is put above it. So an outline describes,
 * for each step down to the part, all the elements of that kind that stood there, and those are paired with the ones
 * that stand there now. It is text, and means the same to the next run of the studio. */
#ifndef TOCSIN_STUDIO_OUTLINE_H
#define TOCSIN_STUDIO_OUTLINE_H

#include "studio/draft.h"

#define TOCSIN_PART_BYTES 256

/* Fills an empty array with the outline of a tag as it is saved, and a NUL. False with no memory. */
bool tocsin_outline_write(const tocsin_draft_tag *tag, tocsin_byte_array *outline);

/* Gives what `part` has become within `definition`. False if it has gone, or with no memory. */
bool tocsin_outline_follow(const char *outline, const tocsin_draft_tag *definition, const char *part,
                           char found[TOCSIN_PART_BYTES]);

#endif

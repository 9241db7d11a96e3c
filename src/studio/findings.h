/* Diagnostics, kept for the page. */
#ifndef TOCSIN_STUDIO_FINDINGS_H
#define TOCSIN_STUDIO_FINDINGS_H

#include "bank/source.h"

/* All zeroes is an empty one. */
typedef struct tocsin_findings {
    tocsin_arena arena;
    TOCSIN_ARRAY(tocsin_note) notes;
} tocsin_findings;

/* A context that reports into `findings`. */
tocsin_context tocsin_findings_context(tocsin_findings *findings);
void tocsin_findings_add(tocsin_findings *findings, tocsin_note note);
void tocsin_findings_free(tocsin_findings *findings);

/* The first error whose message is not also among `known`, which may be NULL. NULL if there is none. */
const char *tocsin_findings_error(const tocsin_findings *findings, const tocsin_findings *known);

#endif

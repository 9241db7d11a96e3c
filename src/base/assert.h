/* Checks of Tocsin's own invariants, never of what a game or a file gives it. They are compiled into debug builds and
 * into the copy of the engine that the tests link. */
#ifndef TOCSIN_BASE_ASSERT_H
#define TOCSIN_BASE_ASSERT_H

#if defined(TOCSIN_ASSERTS) || !defined(NDEBUG)

#include <stdio.h>
#include <stdlib.h>

#define TOCSIN_HAS_ASSERTS 1
#define TOCSIN_ASSERT(condition)                                                                                       \
    ((condition) ? (void)0 : (fprintf(stderr, "%s:%d: Tocsin expected %s\n", __FILE__, __LINE__, #condition), abort()))

#else

#define TOCSIN_HAS_ASSERTS 0
#define TOCSIN_ASSERT(condition) ((void)sizeof((condition) ? 1 : 0))

#endif

#endif

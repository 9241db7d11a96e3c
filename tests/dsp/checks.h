/* The checks of one set of kernels. They need only the C library, so that a bare cross compiler can build them. */
#ifndef TOCSIN_TESTS_DSP_CHECKS_H
#define TOCSIN_TESTS_DSP_CHECKS_H

#include "base/memory.h"
#include "dsp/kernels.h"

typedef struct subject {
    tocsin_kernels kernels, plain;
    const tocsin_filters *filters;
} subject;

/* Ends the program, and fails the test, with a message as for printf. */
#define REQUIRE(condition, ...) ((condition) ? (void)0 : fail_check(__FILE__, __LINE__, __VA_ARGS__))
_Noreturn void fail_check(const char *file, int line, const char *format, ...);

void check_agreement(const subject *tested, uint64_t seed);
void check_quality(const subject *tested);

#endif

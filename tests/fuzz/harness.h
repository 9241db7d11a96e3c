/* What the fuzz targets share. A broken promise aborts, as a crash would. */
#ifndef TOCSIN_TESTS_FUZZ_HARNESS_H
#define TOCSIN_TESTS_FUZZ_HARNESS_H

#include "fuzz/bundle.h"
#include "support/support.h"
#include "tocsin/tocsin.h"

/* Each target defines it. Returns whether the input was good enough to be used in full, as every seed must be. */
bool fuzz(const uint8_t *data, size_t bytes);
/* Calls `fuzz`, and wants all the memory back. */
bool fuzz_checked(const uint8_t *data, size_t bytes);

#define REQUIRE(condition) ((condition) ? (void)0 : fuzz_fail(#condition, __FILE__, __LINE__))
_Noreturn void fuzz_fail(const char *condition, const char *file, int line);

/* It counts blocks and errors, and prints the diagnostics only when TOCSIN_FUZZ_VERBOSE is set. */
extern const tocsin_context fuzz_context;
/* Takes a call's result, and requires that a failure has been explained since the last one. True for TOCSIN_OK. */
bool explained(tocsin_result result);
/* Reads all of a text, so that a sanitizer sees a bad one. Takes NULL. */
void touch(const char *text);

/* With `fuzz_context`, no threads and few voices. */
tocsin_engine_desc fuzz_engine_desc(void);
tocsin_engine *fuzz_engine(void);
/* Adds a source to an engine. True if there was no mistake in it. */
bool fuzz_load(tocsin_engine *engine, tocsin_source_desc source);
/* Looks at the last update's events, and renders up to 4,096 frames, which must lie within -1 to 1. */
void fuzz_render(tocsin_engine *engine, size_t frames);
/* Loads a source, and lists, explains, checks and plays what it defines. */
bool fuzz_source(tocsin_engine *engine, tocsin_source_desc source);

#endif

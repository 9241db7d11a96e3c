/* Runs programs as a user would. */
#ifndef TOCSIN_TESTS_COMMAND_H
#define TOCSIN_TESTS_COMMAND_H

#include "support/support.h"

/* The texts last until the next run. */
typedef struct outcome {
    int status; /* 128 plus the signal, if one killed it */
    const char *out, *err;
} outcome;

/* `words` ends with NULL, and the first is looked for on the PATH. */
outcome run_program(const char *const *words);

#define RUN(...) run_program((const char *const[]){__VA_ARGS__, NULL})
#define RUN_TOCSIN(...) RUN((TOCSIN_COMMAND), __VA_ARGS__)

#endif

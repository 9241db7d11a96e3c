/* test_kernels [BEST] checks every set that this CPU can run, and that the best of them is the one named.
 * TOCSIN_SEED chooses other random input. */
#include "checks.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void fail_check(const char *file, int line, const char *format, ...) {
    va_list values;
    va_start(values, format);
    printf("%s:%d: error: ", file, line);
    vprintf(format, values);
    putchar('\n');
    va_end(values);
    exit(1);
}

static void check_denormals(void) {
    volatile float tiny = 1e-30F, product = 0;
    const uint64_t state = tocsin_denormals_off();
    product = tiny * 1e-10F;
    tocsin_denormals_restore(state);
    REQUIRE(product == 0, "a denormal was not flushed");
    product = tiny * 1e-10F;
    REQUIRE(product > 0, "denormals are still flushed");
}

int main(int argument_count, char **arguments) {
    static const char *const names[] = {"plain", "sse2", "avx2", "neon"};
    const char *seed = getenv("TOCSIN_SEED"), *best = "none";
    tocsin_filters *filters = tocsin_filters_create(NULL);
    subject tested = {.filters = filters};
    REQUIRE(filters && tocsin_kernels_pick("plain", &tested.plain), "there are no plain kernels");
    for (size_t i = 0; i < TOCSIN_COUNT(names); i++) {
        if (!tocsin_kernels_pick(names[i], &tested.kernels))
            continue;
        best = names[i];
        puts(best);
        check_agreement(&tested, seed ? strtoull(seed, NULL, 10) : 1);
        check_quality(&tested);
    }
    tocsin_filters_destroy(NULL, filters);

    REQUIRE(!tocsin_kernels_pick("abacus", &tested.kernels), "an unknown set was accepted");
    REQUIRE(tocsin_kernels_pick(NULL, &tested.kernels) && strcmp(tested.kernels.name, best) == 0,
            "the default is not %s", best);
    REQUIRE(argument_count < 2 || strcmp(arguments[1], best) == 0, "the best set is %s, not %s", best, arguments[1]);
    if (strcmp(best, "plain") != 0)
        check_denormals();
    return 0;
}

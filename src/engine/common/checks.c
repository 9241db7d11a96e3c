#include "engine/common/checks.h"

#include "base/text.h"

tocsin_result tocsin_fail_number(const tocsin_context *context, const char *what, double value, double least,
                                 double most) {
    char texts[3][TOCSIN_NUMBER_BYTES];
    return tocsin_fail(context, TOCSIN_ERROR_ARGUMENT, TOCSIN_NOWHERE, "%s must be from %s to %s, and not %s", what,
                       tocsin_write_float((float)least, texts[0]), tocsin_write_float((float)most, texts[1]),
                       isfinite((float)value) ? tocsin_write_float((float)value, texts[2]) : "infinite or NaN");
}

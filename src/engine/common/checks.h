/* What a call may ask for, and the message for a number that is out of range. */
#ifndef TOCSIN_ENGINE_COMMON_CHECKS_H
#define TOCSIN_ENGINE_COMMON_CHECKS_H

#include "base/report.h"

#include <math.h>

/* The product of all pitches is still kept from 1/16 to 16. */
#define TOCSIN_MOST_GAIN 1e6F
#define TOCSIN_LEAST_PITCH (1.0F / 1024)
#define TOCSIN_MOST_PITCH 1024.0F
#define TOCSIN_MOST_SECONDS 1e9

/* Reports a value that is outside its range, and returns TOCSIN_ERROR_ARGUMENT. */
tocsin_result tocsin_fail_number(const tocsin_context *context, const char *what, double value, double least,
                                 double most);

static inline tocsin_result tocsin_check_number(const tocsin_context *context, const char *what, double value,
                                                double least, double most) {
    return value >= least && value <= most ? TOCSIN_OK : tocsin_fail_number(context, what, value, least, most);
}

static inline bool tocsin_vec3_is_finite(tocsin_vec3 vector) {
    /* Any infinity or NaN makes this NaN. */
    return !isnan(vector.x * 0 + vector.y * 0 + vector.z * 0);
}

#endif

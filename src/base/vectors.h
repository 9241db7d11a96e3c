/* Sums with vectors. */
#ifndef TOCSIN_BASE_VECTORS_H
#define TOCSIN_BASE_VECTORS_H

#include "tocsin/base.h"

#include <math.h>

static inline float tocsin_dot(tocsin_vec3 a, tocsin_vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline tocsin_vec3 tocsin_scaled(tocsin_vec3 a, float factor) {
    return (tocsin_vec3){a.x * factor, a.y * factor, a.z * factor};
}

static inline tocsin_vec3 tocsin_plus(tocsin_vec3 a, tocsin_vec3 b) {
    return (tocsin_vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline tocsin_vec3 tocsin_minus(tocsin_vec3 a, tocsin_vec3 b) {
    return (tocsin_vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline tocsin_vec3 tocsin_cross(tocsin_vec3 a, tocsin_vec3 b) {
    return (tocsin_vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline float tocsin_magnitude(tocsin_vec3 a) {
    return sqrtf(tocsin_dot(a, a));
}

/* Of length 1, or 0. */
static inline tocsin_vec3 tocsin_unit(tocsin_vec3 a) {
    const double length = sqrt((double)a.x * a.x + (double)a.y * a.y + (double)a.z * a.z);
    return length > 0 ? (tocsin_vec3){(float)(a.x / length), (float)(a.y / length), (float)(a.z / length)} : a;
}

#endif

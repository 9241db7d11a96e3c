/* Head-related impulse responses, read from a SOFA file. Any thread. */
#ifndef TOCSIN_CODEC_HRTF_HRTF_H
#define TOCSIN_CODEC_HRTF_HRTF_H

#include "base/report.h"

#define TOCSIN_HRTF_MAX_BYTES ((size_t)512 << 20)

typedef struct tocsin_hrtf_point {
    tocsin_vec3 direction;     /* of length 1: x to the right, y up, -z ahead */
    const float *responses[2]; /* left, right */
    float delay_frames[2];     /* that come before each response */
} tocsin_hrtf_point;

/* Every number is finite, and some response is not silent. */
typedef struct tocsin_hrtf {
    uint32_t rate_hz;
    uint32_t frames; /* in each response */
    uint32_t point_count;
    tocsin_hrtf_point *points;
} tocsin_hrtf;

/* Resamples to `rate_hz`, and of a file with several distances keeps the farthest. A failure's message gives the
 * cause, and leaves naming the file to the caller. A NULL `path` means the one that is built in. */
tocsin_result tocsin_hrtf_read_path(const tocsin_context *context, const char *path, uint32_t rate_hz,
                                    tocsin_hrtf **hrtf, tocsin_failure *failure);
void tocsin_hrtf_free(const tocsin_context *context, tocsin_hrtf *hrtf);

/* Whether the build found a SOFA file to build in. */
bool tocsin_hrtf_has_default(void);

#endif

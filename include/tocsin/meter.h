/* Measuring sound: peak, clipping, and loudness as ITU-R BS.1770 and EBU R 128 define it. Any thread, but one at a time
 * for each meter. Not for the mixer's thread: libebur128 allocates, and from the C library. */
#ifndef TOCSIN_METER_H
#define TOCSIN_METER_H

#include "tocsin/audio_file.h"

TOCSIN_BEGIN_DECLS

typedef struct tocsin_measurement {
    int64_t frames;
    float peak; /* of any sample; 1 is full scale */
    /* Both are -INFINITY for silence, and NAN in a build without libebur128 or at a rate under 4,000 Hz. */
    float loudness_lufs; /* integrated; of a sound under 400 ms, over its length */
    float loudest_lufs;  /* of the loudest 400 ms, which is how to compare short sounds */
    /* Those in runs of three or more that are cut flat at full scale, or lie beyond it. */
    int64_t clipped_samples;
    int64_t first_clipped_frame; /* -1 for none */
} tocsin_measurement;

typedef struct tocsin_meter tocsin_meter;

/* For 1 to 8 channels in WAV's order. One channel counts as one speaker, so it reads 3 LU under the same in two. */
TOCSIN_API tocsin_result tocsin_meter_create(const tocsin_context *context, uint32_t rate_hz, uint32_t channels,
                                             tocsin_meter **meter);
TOCSIN_API void tocsin_meter_destroy(tocsin_meter *meter);

/* Takes interleaved, finite samples. How they are cut into calls makes no difference. */
TOCSIN_API tocsin_result tocsin_meter_add(tocsin_meter *meter, const float *samples, size_t frames);

/* Of all that has been added. */
TOCSIN_API tocsin_measurement tocsin_meter_read(const tocsin_meter *meter);

/* Decodes the whole file through a meter. */
TOCSIN_API tocsin_result tocsin_audio_file_measure(const tocsin_context *context, tocsin_audio_file *file,
                                                   tocsin_measurement *measurement);

TOCSIN_END_DECLS

#endif

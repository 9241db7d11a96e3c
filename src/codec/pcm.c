#include "codec/pcm.h"

#include "base/memory.h"
#include "codec/riff.h"
#include "files/bytes.h"
#include "files/loose.h"

#include <math.h>
#include <string.h>

enum {
    TAG_INTEGER = 1,
    TAG_FLOAT = 3,
    TAG_EXTENSIBLE = 0xFFFE,
};

#define LOUDEST_SAMPLE 1024.0F

void tocsin_pcm_to_float(tocsin_data_format format, const void *samples, size_t stride, float *out, size_t count) {
    const uint8_t *bytes = samples;
    for (size_t i = 0; format == TOCSIN_DATA_U8 && i < count; i++)
        out[i] = (float)(bytes[i * stride] - 128) / 128;
    for (size_t i = 0; format == TOCSIN_DATA_S16 && i < count; i++) {
        int16_t sample = 0;
        memcpy(&sample, bytes + i * stride * sizeof sample, sizeof sample);
        out[i] = (float)sample / 32768;
    }
    for (size_t i = 0; format == TOCSIN_DATA_FLOAT && i < count; i++) {
        float sample = 0;
        memcpy(&sample, bytes + i * stride * sizeof sample, sizeof sample);
        out[i] = fabsf(sample) <= LOUDEST_SAMPLE ? sample : 0;
    }
}

size_t tocsin_pcm_put_wav_format(uint8_t *body, tocsin_data_format format, uint32_t rate_hz, uint32_t channels) {
    /* The speakers of each count of channels, as codec/decoder.h lays them out. */
    static const uint32_t masks[] = {0, 0x4, 0x3, 0x7, 0x33, 0x37, 0x3F, 0x70F, 0x63F};
    const uint8_t tag = format == TOCSIN_DATA_FLOAT ? TAG_FLOAT : TAG_INTEGER;
    const uint8_t guid[16] = {tag, 0, 0, 0, 0, 0, 0x10, 0, 0x80, 0, 0, 0xAA, 0, 0x38, 0x9B, 0x71};
    const bool extensible = channels > 2;
    const uint64_t sample_bytes = tocsin_pcm_sample_bytes(format), frame_bytes = channels * sample_bytes;
    uint8_t *at = tocsin_put_integer(body, extensible ? TAG_EXTENSIBLE : tag, 2, false);
    at = tocsin_put_integer(at, channels, 2, false);
    at = tocsin_put_integer(at, rate_hz, 4, false);
    at = tocsin_put_integer(at, rate_hz * frame_bytes, 4, false);
    at = tocsin_put_integer(at, frame_bytes, 2, false);
    at = tocsin_put_integer(at, 8 * sample_bytes, 2, false);
    at = tocsin_put_integer(at, extensible ? 6 + sizeof guid : 0, 2, false);
    if (extensible) {
        at = tocsin_put_integer(at, 8 * sample_bytes, 2, false);
        at = tocsin_put_integer(at, channels < TOCSIN_COUNT(masks) ? masks[channels] : 0, 4, false);
        memcpy(at, guid, sizeof guid);
        at += sizeof guid;
    }
    return (size_t)(at - body);
}

static size_t put_head(const tocsin_sound_desc *desc, uint8_t head[TOCSIN_WAV_HEAD_BYTES]) {
    tocsin_wav_layout layout = {.data_bytes = desc->bytes,
                                .frames = desc->bytes / tocsin_pcm_sample_bytes(desc->format) / desc->channels};
    layout.format_bytes = tocsin_pcm_put_wav_format(layout.format, desc->format, desc->rate_hz, desc->channels);
    return tocsin_wav_put_head(&layout, head);
}

const tocsin_file *tocsin_sound_file_create(const tocsin_context *context, const char *path, uint64_t identity,
                                            const tocsin_sound_desc *desc) {
    void *copy = desc->release ? NULL : tocsin_reallocate(context, NULL, desc->bytes, 1);
    if (!desc->release && !copy)
        return NULL;
    uint8_t head[TOCSIN_WAV_HEAD_BYTES];
    const tocsin_loose_desc loose = {.path = path,
                                     .identity = identity,
                                     .head = head,
                                     .head_bytes = tocsin_pcm_sample_bytes(desc->format) ? put_head(desc, head) : 0,
                                     .data = copy ? memcpy(copy, desc->data, desc->bytes) : desc->data,
                                     .bytes = desc->bytes,
                                     .release = desc->release,
                                     .user = desc->user};
    const tocsin_file *file = tocsin_loose_create(context, &loose);
    if (!file)
        tocsin_free(context, copy);
    return file;
}

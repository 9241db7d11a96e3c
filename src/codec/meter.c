#include "tocsin/meter.h"

#include "base/memory.h"
#include "codec/decoder.h"

#include <math.h>

#ifdef TOCSIN_HAVE_EBUR128
#include <ebur128.h>
#else
typedef void ebur128_state;
#endif

enum {
    LEAST_RATE_HZ = 4000, /* the weighting filter has a shelf at 1.7 kHz */
    CLIPPED_RUN = 3,
    STEP_FRAMES = 4096,
};

#define FULL_SCALE 0.999F
/* The crest of a deep tone also holds one 16-bit value for some samples, but it arrives there by smaller steps. */
#define ABRUPT (4.0F / 32768)

/* Samples at the top of one channel. */
typedef struct top_run {
    float last, before_last;
    uint32_t length;
    bool abrupt;
} top_run;

struct tocsin_meter {
    tocsin_context context;
    uint32_t rate_hz, channels;
    tocsin_measurement so_far;
    top_run runs[TOCSIN_MAX_FILE_CHANNELS];
    ebur128_state *loudness;
};

#ifdef TOCSIN_HAVE_EBUR128
static bool loudness_open(tocsin_meter *meter) {
    /* By the count of channels. The standard weighs speakers at the sides more than those in front and behind. */
    enum {
        AHEAD = EBUR128_CENTER,
        SIDE = EBUR128_LEFT_SURROUND,
        LFE = EBUR128_UNUSED
    };
    static const int places[TOCSIN_MAX_FILE_CHANNELS][TOCSIN_MAX_FILE_CHANNELS] = {
        {AHEAD},
        {AHEAD, AHEAD},
        {AHEAD, AHEAD, AHEAD},
        {AHEAD, AHEAD, SIDE, SIDE},
        {AHEAD, AHEAD, AHEAD, SIDE, SIDE},
        {AHEAD, AHEAD, AHEAD, LFE, SIDE, SIDE},
        {AHEAD, AHEAD, AHEAD, LFE, EBUR128_Mp180, SIDE, SIDE},
        {AHEAD, AHEAD, AHEAD, LFE, EBUR128_Mp135, EBUR128_Mm135, SIDE, SIDE},
    };
    if (meter->rate_hz < LEAST_RATE_HZ)
        return true;
    meter->loudness = ebur128_init(meter->channels, meter->rate_hz, EBUR128_MODE_I);
    for (uint32_t i = 0; meter->loudness && i < meter->channels; i++)
        ebur128_set_channel(meter->loudness, i, places[meter->channels - 1][i]);
    return meter->loudness != NULL;
}

static void loudness_close(tocsin_meter *meter) {
    if (meter->loudness)
        ebur128_destroy(&meter->loudness);
}

static float loudest_with_now(const tocsin_meter *meter) {
    double lufs = 0;
    ebur128_loudness_momentary(meter->loudness, &lufs);
    return fmaxf(meter->so_far.loudest_lufs, (float)lufs);
}

static bool loudness_add(tocsin_meter *meter, const float *samples, size_t frames) {
    const uint64_t hop_frames = meter->rate_hz / 10;
    for (size_t done = 0, piece = 0; meter->loudness && done < frames; done += piece) {
        const size_t until_hop = (size_t)(hop_frames - ((uint64_t)meter->so_far.frames + done) % hop_frames);
        piece = TOCSIN_MIN(frames - done, until_hop);
        if (ebur128_add_frames_float(meter->loudness, samples + done * meter->channels, piece) != EBUR128_SUCCESS)
            return false;
        if (piece == until_hop)
            meter->so_far.loudest_lufs = loudest_with_now(meter);
    }
    return true;
}

static void loudness_read(const tocsin_meter *meter, tocsin_measurement *measurement) {
    if (!meter->loudness)
        return;
    const int64_t block_frames = 4 * (((int64_t)meter->rate_hz + 5) / 10);
    double lufs = -INFINITY;
    if (measurement->frames >= block_frames) {
        ebur128_loudness_global(meter->loudness, &lufs);
    } else if (measurement->frames > 0) {
        /* The standard's block is not yet full, and the rest of it is silence. */
        ebur128_loudness_momentary(meter->loudness, &lufs);
        lufs += 10 * log10((double)block_frames / (double)measurement->frames);
    }
    measurement->loudness_lufs = (float)lufs;
    measurement->loudest_lufs = loudest_with_now(meter);
}
#else
#define loudness_open(meter) true
#define loudness_close(meter) (void)(meter)
#define loudness_add(meter, samples, frames) true
#define loudness_read(meter, measurement) (void)(meter)
#endif

tocsin_result tocsin_meter_create(const tocsin_context *context, uint32_t rate_hz, uint32_t channels,
                                  tocsin_meter **meter) {
    if (meter)
        *meter = NULL;
    if (!meter || !rate_hz || rate_hz > 1000000 || !channels || channels > TOCSIN_MAX_FILE_CHANNELS)
        return tocsin_fail(context, TOCSIN_ERROR_ARGUMENT, TOCSIN_NOWHERE,
                           "a meter takes 1 to 8 channels, at a rate of 1 Hz to 1 MHz");
    tocsin_meter *made = tocsin_allocate(context, 1, sizeof *made);
    if (made)
        *made = (tocsin_meter){.context = tocsin_context_copy(context),
                               .rate_hz = rate_hz,
                               .channels = channels,
                               .so_far = {.loudest_lufs = -INFINITY, .first_clipped_frame = -1}};
    if (!made || !loudness_open(made)) {
        tocsin_free(context, made);
        return tocsin_fail_memory(context);
    }
    *meter = made;
    return TOCSIN_OK;
}

void tocsin_meter_destroy(tocsin_meter *meter) {
    if (!meter)
        return;
    const tocsin_context context = meter->context;
    loudness_close(meter);
    tocsin_free(&context, meter);
}

static void note_top(tocsin_measurement *so_far, top_run *run, float sample, int64_t frame) {
    const bool beyond = fabsf(sample) > 1 && sample * run->last > 1 && fabsf(run->last) > 1;
    if (sample != run->last && !beyond) {
        run->length = 0;
        run->abrupt = fabsf(sample) > 1 || fabsf(sample - run->before_last) > 2 * ABRUPT;
    }
    if (++run->length < CLIPPED_RUN || !run->abrupt)
        return;
    if (so_far->first_clipped_frame < 0)
        so_far->first_clipped_frame = frame - (CLIPPED_RUN - 1);
    so_far->clipped_samples += run->length == CLIPPED_RUN ? CLIPPED_RUN : 1;
}

tocsin_result tocsin_meter_add(tocsin_meter *meter, const float *samples, size_t frames) {
    if (!loudness_add(meter, samples, frames))
        return tocsin_fail_memory(&meter->context);
    tocsin_measurement *so_far = &meter->so_far;
    for (size_t i = 0; i < frames; i++) {
        for (top_run *run = meter->runs; run < meter->runs + meter->channels; run++) {
            const float sample = *samples++, size = fabsf(sample);
            so_far->peak = TOCSIN_MAX(so_far->peak, size);
            if (size >= FULL_SCALE)
                note_top(so_far, run, sample, so_far->frames + (int64_t)i);
            run->before_last = run->last;
            run->last = sample;
        }
    }
    so_far->frames += (int64_t)frames;
    return TOCSIN_OK;
}

tocsin_measurement tocsin_meter_read(const tocsin_meter *meter) {
    tocsin_measurement measurement = meter->so_far;
    measurement.loudness_lufs = measurement.loudest_lufs = NAN;
    loudness_read(meter, &measurement);
    return measurement;
}

tocsin_result tocsin_audio_file_measure(const tocsin_context *context, tocsin_audio_file *file,
                                        tocsin_measurement *measurement) {
    if (!file || !measurement)
        return tocsin_fail(context, TOCSIN_ERROR_ARGUMENT, TOCSIN_NOWHERE, "tocsin_audio_file_measure was given NULL");
    const uint32_t channels = tocsin_audio_file_channels(file);
    float *samples = tocsin_allocate(context, (size_t)STEP_FRAMES * channels, sizeof *samples);
    if (!samples)
        return tocsin_fail_memory(context);
    tocsin_meter *meter = NULL;
    tocsin_result result = tocsin_meter_create(context, tocsin_audio_file_info(file)->rate_hz, channels, &meter);
    for (size_t got = STEP_FRAMES; meter && result == TOCSIN_OK && got == STEP_FRAMES;) {
        got = tocsin_audio_file_read(file, meter->so_far.frames, samples, STEP_FRAMES);
        result = tocsin_meter_add(meter, samples, got);
    }
    if (meter)
        *measurement = tocsin_meter_read(meter);
    tocsin_meter_destroy(meter);
    tocsin_free(context, samples);
    return result;
}

/* Each kernel against plain C, and against itself when a call is cut in two, on random input of random sizes. Inputs
 * are allocated at their exact size, so that a sanitizer sees any read past what the header allows. */
#include "checks.h"

#include "base/random.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    ROUNDS = 600,
    MAX_FRAMES = 200,
    MAX_TAPS = 5,
    PLANE = MAX_FRAMES + 8 + TOCSIN_KERNEL_SLACK
};

typedef struct planes {
    float samples[MAX_TAPS][PLANE];
} planes;

/* A random call. Each kind of kernel takes what it needs. */
typedef struct job {
    const tocsin_filters *filters;
    void *in[2];
    uint32_t channels, first;
    uint64_t position, step;
    size_t frames, offset;
    tocsin_tap taps[MAX_TAPS];
} job;

/* Makes frames `from` to `to` of the job. */
typedef void runner(const tocsin_kernels *kernels, const job *call, size_t from, size_t to, planes *out);

static float random_signed(tocsin_random *random) {
    return 2 * tocsin_random_unit(random) - 1;
}

/* Half the time every sample is at full scale, which is the hardest on an integer sum. */
static void *random_samples(tocsin_random *random, size_t count, bool is_s16) {
    void *samples = malloc(TOCSIN_MAX(count * (is_s16 ? sizeof(int16_t) : sizeof(float)), 1));
    REQUIRE(samples, "out of memory");
    const bool is_square = tocsin_random_below(random, 2);
    for (size_t i = 0; i < count; i++) {
        const float value = is_square ? copysignf(1, random_signed(random)) : random_signed(random);
        if (is_s16)
            ((int16_t *)samples)[i] = (int16_t)fminf(value * 32768, 32767);
        else
            ((float *)samples)[i] = value;
    }
    return samples;
}

static void run_short(const tocsin_kernels *kernels, const job *call, size_t from, size_t to, planes *out) {
    const int16_t *const in[] = {call->in[0], call->in[1]};
    float *const outs[] = {out->samples[0] + call->offset + from, out->samples[1] + call->offset + from};
    tocsin_resample_stages(kernels, tocsin_short_filter_for(call->filters, call->step), in, call->channels,
                           call->position + from * call->step, call->step, outs, to - from);
}

static void run_long(const tocsin_kernels *kernels, const job *call, size_t from, size_t to, planes *out) {
    const float *const in[] = {call->in[0], call->in[1]};
    float *const outs[] = {out->samples[0] + call->offset + from, out->samples[1] + call->offset + from};
    kernels->resample_long(call->filters, in, call->channels, call->position + from * call->step, call->step, outs,
                           to - from);
}

static void aim_taps(const job *call, size_t from, planes *out, tocsin_tap taps[MAX_TAPS]) {
    for (size_t i = 0; i < MAX_TAPS; i++)
        taps[i] = (tocsin_tap){out->samples[i] + call->offset + from, call->taps[i].gain, call->taps[i].slope};
}

static void run_mix(const tocsin_kernels *kernels, const job *call, size_t from, size_t to, planes *out) {
    tocsin_tap taps[MAX_TAPS];
    aim_taps(call, from, out, taps);
    kernels->mix((const float *)call->in[0] + from, taps, call->channels, call->first + (uint32_t)from, to - from);
}

static void run_mix_s16(const tocsin_kernels *kernels, const job *call, size_t from, size_t to, planes *out) {
    tocsin_tap taps[MAX_TAPS];
    aim_taps(call, from, out, taps);
    kernels->mix_s16((const int16_t *)call->in[0] + from, taps, call->channels, call->first + (uint32_t)from, to - from,
                     call->in[0]);
}

/* Only the whole job takes the one pass, so its pieces show that the two ways give the same bits. */
static void run_pair(const tocsin_kernels *kernels, const job *call, size_t from, size_t to, planes *out) {
    tocsin_tap taps[MAX_TAPS];
    aim_taps(call, from, out, taps);
    const int16_t *in = call->in[0];
    const uint64_t position = call->position + from * call->step;
    const uint32_t first = call->first + (uint32_t)from;
    const tocsin_short_row *rows = tocsin_short_filter_for(call->filters, call->step).rows;
    if (kernels->resample_to_pair && to - from == call->frames) {
        kernels->resample_to_pair(rows, in, position, call->step, taps, first, to - from, in);
        return;
    }
    float signal[PLANE];
    kernels->resample_short(rows, &in, 1, position, call->step, (float *[]){signal}, to - from);
    kernels->mix(signal, taps, 2, first, to - from);
}

/* Likewise. */
static void run_two(const tocsin_kernels *kernels, const job *call, size_t from, size_t to, planes *out) {
    tocsin_steady_mix mixes[2];
    for (size_t i = 0; i < 2; i++) {
        mixes[i].in = mixes[i].upcoming = (const int16_t *)call->in[i] + from;
        for (size_t k = 0; k < 2; k++)
            mixes[i].taps[k] = (tocsin_tap){out->samples[k] + call->offset + from, call->taps[2 * i + k].gain, 0};
    }
    if (kernels->mix_two && to - from == call->frames) {
        kernels->mix_two(&mixes[0], &mixes[1], to - from);
        return;
    }
    for (size_t i = 0; i < 2; i++)
        kernels->mix_s16(mixes[i].in, mixes[i].taps, 2, 0, to - from, mixes[i].upcoming);
}

static const struct kind {
    const char *name;
    runner *run;
    bool is_s16, resamples, mixes;
    float tolerance;
} kinds[] = {
    {"resample_short", run_short, true, true, false, 0}, {"resample_long", run_long, false, true, false, 2e-6F},
    {"mix", run_mix, false, false, true, 1e-6F},         {"mix_s16", run_mix_s16, true, false, true, 0.02F},
    {"mix_two", run_two, true, false, true, 0.02F},      {"resample_to_pair", run_pair, true, true, true, 1000},
};

static job random_job(const subject *tested, const struct kind *kind, tocsin_random *random) {
    job call = {.filters = tested->filters};
    call.frames = tocsin_random_below(random, tocsin_random_below(random, 2) ? 20 : MAX_FRAMES + 1);
    call.offset = tocsin_random_below(random, 8);
    call.channels = kind->mixes ? tocsin_random_below(random, MAX_TAPS + 1) : 1 + tocsin_random_below(random, 2);
    call.first = tocsin_random_below(random, 1U << tocsin_random_below(random, 24));
    for (size_t i = 0; i < MAX_TAPS; i++) {
        call.taps[i].gain = random_signed(random);
        if (tocsin_random_below(random, 2))
            call.taps[i].slope = random_signed(random) / (float)(call.first + MAX_FRAMES);
    }

    size_t count = call.frames;
    if (kind->resamples) {
        /* From 1/128 to 128, but mostly near 1; sometimes on whole and half frames. */
        const uint64_t grain = tocsin_random_below(random, 8) ? UINT64_MAX : UINT64_MAX << 31;
        call.step = (uint64_t)exp2(32 + 7 * pow(random_signed(random), 3)) & grain;
        const uint32_t reach = kind->mixes    ? TOCSIN_SHORT_REACH
                               : kind->is_s16 ? tocsin_short_reach(call.step)
                                              : tocsin_long_reach(call.step);
        REQUIRE(reach <= TOCSIN_LONG_MAX_REACH, "a filter reaches %u frames", reach);
        call.position = ((uint64_t)(reach - 1) << 32 | (uint32_t)tocsin_random_next(random)) & grain;
        count = call.frames ? ((call.position + (call.frames - 1) * call.step) >> 32) + reach + 1 : 0;
    }
    for (size_t i = 0; i < TOCSIN_COUNT(call.in); i++)
        call.in[i] = random_samples(random, count, kind->is_s16);
    return call;
}

static void check_kind(const subject *tested, const struct kind *kind, tocsin_random *random) {
    const job call = random_job(tested, kind, random);
    planes expected;
    for (size_t plane = 0; plane < MAX_TAPS; plane++)
        for (size_t i = 0; i < PLANE; i++)
            expected.samples[plane][i] = random_signed(random);
    planes whole = expected, pieces = expected;
    const size_t cut = tocsin_random_below(random, (uint32_t)call.frames + 1), end = call.offset + call.frames;
    kind->run(&tested->plain, &call, 0, call.frames, &expected);
    kind->run(&tested->kernels, &call, 0, call.frames, &whole);
    kind->run(&tested->kernels, &call, 0, cut, &pieces);
    kind->run(&tested->kernels, &call, cut, call.frames, &pieces);

    for (size_t plane = 0; plane < MAX_TAPS; plane++) {
        for (size_t i = 0; i < PLANE; i++) {
            if (!kind->mixes && i >= end && i < end + TOCSIN_KERNEL_SLACK)
                continue;
            const float value = whole.samples[plane][i];
            REQUIRE(fabsf(value - expected.samples[plane][i]) <= kind->tolerance,
                    "%s of %zu frames gives %.9g at %zu, and plain C %.9g", kind->name, call.frames, value, i,
                    expected.samples[plane][i]);
            REQUIRE(value == pieces.samples[plane][i], "%s of %zu frames differs at %zu when cut at %zu", kind->name,
                    call.frames, i, cut);
        }
    }
    free(call.in[0]);
    free(call.in[1]);
}

static void check_peak(const subject *tested, tocsin_random *random) {
    static const float planted[][2] = {{2, 2}, {-3, 3}, {NAN, INFINITY}, {-NAN, INFINITY}, {-INFINITY, INFINITY}};
    const uint32_t frames = 1 + tocsin_random_below(random, 70);
    float *samples = random_samples(random, frames, false);
    REQUIRE(tested->kernels.peak(samples, 0) == 0, "nothing has a peak");
    REQUIRE(tested->kernels.peak(samples, frames) == tested->plain.peak(samples, frames), "peak differs from plain C");
    const float *pair = planted[tocsin_random_below(random, TOCSIN_COUNT(planted))];
    samples[tocsin_random_below(random, frames)] = pair[0];
    REQUIRE(tested->kernels.peak(samples, frames) == pair[1], "peak misses %g in %u frames", pair[0], frames);
    free(samples);
}

void check_agreement(const subject *tested, uint64_t seed) {
    tocsin_random random = {seed};
    for (int round = 0; round < ROUNDS; round++) {
        for (size_t i = 0; i < TOCSIN_COUNT(kinds); i++)
            check_kind(tested, &kinds[i], &random);
        check_peak(tested, &random);
    }
}

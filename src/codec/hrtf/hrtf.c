#include "codec/hrtf/hrtf.h"

#include "base/memory.h"
#include "files/files.h"

#include <math.h>
#include <string.h>

#ifdef TOCSIN_HAVE_DEFAULT_SOFA
/* CMakeLists.txt writes the file that defines these. */
extern const unsigned char tocsin_default_sofa[];
extern const size_t tocsin_default_sofa_bytes;
#endif

bool tocsin_hrtf_has_default(void) {
#ifdef TOCSIN_HAVE_DEFAULT_SOFA
    return true;
#else
    return false;
#endif
}

void tocsin_hrtf_free(const tocsin_context *context, tocsin_hrtf *hrtf) {
    tocsin_free(context, hrtf);
}

#ifdef TOCSIN_HAVE_MYSOFA

#include <mysofa.h>

#define LEAST_RATE_HZ 8000
#define MOST_RATE_HZ 768000
#define LARGEST_VALUE 1e12F

static tocsin_result fail_memory(tocsin_failure *failure) {
    return tocsin_failure_set(failure, TOCSIN_ERROR_MEMORY, "out of memory");
}

static tocsin_result fail_size(tocsin_failure *failure) {
    return tocsin_failure_set(failure, TOCSIN_ERROR_LIMIT, "the HRTF takes more than %u MB",
                              (unsigned)(TOCSIN_HRTF_MAX_BYTES >> 20));
}

static tocsin_result fail_library(tocsin_failure *failure, int error) {
    if (error == MYSOFA_NO_MEMORY)
        return fail_memory(failure);
    const char *cause = "not a SOFA file that libmysofa can read, or a damaged one";
    if (error == MYSOFA_INVALID_ATTRIBUTES)
        cause = "the SOFA file does not follow the SimpleFreeFieldHRIR convention";
    else if (error > MYSOFA_INVALID_ATTRIBUTES)
        cause = "the SOFA file does not describe two ears, one loudspeaker and one sample rate";
    return tocsin_failure_set(failure, TOCSIN_ERROR_DATA, "%s (libmysofa error %d)", cause, error);
}

static bool is_in_range(const struct MYSOFA_ARRAY *array) {
    for (unsigned i = 0; i < array->elements; i++)
        if (!(fabsf(array->values[i]) <= LARGEST_VALUE))
            return false;
    return true;
}

/* The library checks the dimensions' names, but not that the arrays are as large as those say. */
static tocsin_result check(const struct MYSOFA_HRTF *sofa, uint32_t rate_hz, tocsin_failure *failure) {
    const uint64_t responses = (uint64_t)sofa->M * 2, delays = sofa->DataDelay.elements;
    if (!sofa->M || !sofa->N || sofa->SourcePosition.elements != (uint64_t)sofa->M * 3 ||
        sofa->DataIR.elements != responses * sofa->N || sofa->DataSamplingRate.elements != 1 ||
        (delays != 0 && delays != 2 && delays != responses))
        return tocsin_failure_set(failure, TOCSIN_ERROR_DATA, "the SOFA file's arrays do not match its dimensions");
    if (!is_in_range(&sofa->DataIR) || !is_in_range(&sofa->DataDelay) || !is_in_range(&sofa->SourcePosition))
        return tocsin_failure_set(failure, TOCSIN_ERROR_DATA,
                                  "the SOFA file holds a number that is huge or not finite");
    const double file_rate_hz = sofa->DataSamplingRate.values[0];
    if (!(file_rate_hz >= LEAST_RATE_HZ && file_rate_hz <= MOST_RATE_HZ))
        return tocsin_failure_set(failure, TOCSIN_ERROR_LIMIT, "the SOFA file's sample rate is not from %d to %d Hz",
                                  LEAST_RATE_HZ, MOST_RATE_HZ);
    if ((double)sofa->DataIR.elements * sizeof(float) * rate_hz / file_rate_hz > (double)TOCSIN_HRTF_MAX_BYTES)
        return fail_size(failure);
    return TOCSIN_OK;
}

static float distance_of(const struct MYSOFA_HRTF *sofa, size_t index) {
    const float *const position = sofa->SourcePosition.values + 3 * index;
    return sqrtf(position[0] * position[0] + position[1] * position[1] + position[2] * position[2]);
}

static tocsin_result copy_farthest(const tocsin_context *context, const struct MYSOFA_HRTF *sofa, uint32_t rate_hz,
                                   tocsin_hrtf **result, tocsin_failure *failure) {
    /* Measured distances vary a little within one sphere. */
    float least_distance = 1e-6F;
    size_t count = 0;
    for (size_t i = 0; i < sofa->M; i++)
        least_distance = fmaxf(least_distance, 0.85F * distance_of(sofa, i));
    for (size_t i = 0; i < sofa->M; i++)
        count += distance_of(sofa, i) >= least_distance;

    const size_t pair = (size_t)sofa->N * 2;
    tocsin_hrtf *const hrtf =
        tocsin_allocate(context, 1, sizeof *hrtf + count * (sizeof *hrtf->points + pair * sizeof(float)));
    if (!hrtf)
        return fail_memory(failure);
    *hrtf = (tocsin_hrtf){.rate_hz = rate_hz, .frames = sofa->N, .points = (tocsin_hrtf_point *)(hrtf + 1)};
    float *samples = (float *)(hrtf->points + count);
    bool sounds = false;
    for (size_t i = 0; i < sofa->M; i++) {
        const float distance = distance_of(sofa, i), *const position = sofa->SourcePosition.values + 3 * i;
        if (distance < least_distance)
            continue;
        /* SOFA has x ahead, y to the left and z up. */
        tocsin_hrtf_point *const point = &hrtf->points[hrtf->point_count++];
        point->direction = (tocsin_vec3){-position[1] / distance, position[2] / distance, -position[0] / distance};
        for (size_t ear = 0; ear < 2; ear++) {
            point->responses[ear] = samples + ear * sofa->N;
            if (sofa->DataDelay.elements)
                point->delay_frames[ear] = sofa->DataDelay.values[(2 * i + ear) % sofa->DataDelay.elements];
        }
        memcpy(samples, sofa->DataIR.values + i * pair, pair * sizeof *samples);
        for (size_t k = 0; k < pair; k++)
            sounds |= samples[k] != 0;
        samples += pair;
    }
    if (!sounds) {
        tocsin_hrtf_free(context, hrtf);
        return tocsin_failure_set(failure, TOCSIN_ERROR_DATA,
                                  "the SOFA file has no response with a direction and a sound");
    }
    *result = hrtf;
    return TOCSIN_OK;
}

static tocsin_result convert(const tocsin_context *context, struct MYSOFA_HRTF *sofa, uint32_t rate_hz,
                             tocsin_hrtf **hrtf, tocsin_failure *failure) {
    int error = mysofa_check(sofa);
    if (error != MYSOFA_OK)
        return fail_library(failure, error);
    const tocsin_result result = check(sofa, rate_hz, failure);
    if (result != TOCSIN_OK)
        return result;
    /* This scales the delays too. */
    error = mysofa_resample(sofa, (float)rate_hz);
    if (error != MYSOFA_OK)
        return fail_library(failure, error);
    mysofa_tocartesian(sofa);
    return copy_farthest(context, sofa, rate_hz, hrtf, failure);
}

static tocsin_result parse(const tocsin_context *context, const void *data, size_t bytes, uint32_t rate_hz,
                           tocsin_hrtf **hrtf, tocsin_failure *failure) {
    int error = MYSOFA_INVALID_FORMAT;
    struct MYSOFA_HRTF *const sofa = bytes ? mysofa_load_data(data, bytes, &error) : NULL;
    const tocsin_result result =
        sofa && error == MYSOFA_OK ? convert(context, sofa, rate_hz, hrtf, failure) : fail_library(failure, error);
    if (sofa)
        mysofa_free(sofa);
    return result;
}

static tocsin_result read_whole(const tocsin_context *context, tocsin_reader *reader, uint32_t rate_hz,
                                tocsin_hrtf **hrtf, tocsin_failure *failure) {
    if (tocsin_reader_bytes(reader) > TOCSIN_HRTF_MAX_BYTES)
        return fail_size(failure);
    const size_t bytes = (size_t)tocsin_reader_bytes(reader);
    void *const data = tocsin_allocate(context, bytes + 1, 1);
    if (!data)
        return fail_memory(failure);
    const int64_t got = tocsin_reader_read(reader, 0, data, bytes);
    if (got < 0)
        *failure = *tocsin_reader_failure(reader);
    const tocsin_result result = got < 0 ? failure->result : parse(context, data, (size_t)got, rate_hz, hrtf, failure);
    tocsin_free(context, data);
    return result;
}

tocsin_result tocsin_hrtf_read_path(const tocsin_context *context, const char *path, uint32_t rate_hz,
                                    tocsin_hrtf **hrtf, tocsin_failure *failure) {
    *hrtf = NULL;
    if (!path) {
#ifdef TOCSIN_HAVE_DEFAULT_SOFA
        return parse(context, tocsin_default_sofa, tocsin_default_sofa_bytes, rate_hz, hrtf, failure);
#else
        return tocsin_failure_set(failure, TOCSIN_ERROR_NOT_FOUND,
                                  "this build has no default HRTF, so name a SOFA file");
#endif
    }
    tocsin_reader *reader;
    tocsin_result result = tocsin_reader_open_path(context, path, &reader, failure);
    if (result == TOCSIN_OK) {
        result = read_whole(context, reader, rate_hz, hrtf, failure);
        tocsin_reader_close(reader);
    }
    return result;
}

#else

tocsin_result tocsin_hrtf_read_path(const tocsin_context *context, const char *path, uint32_t rate_hz,
                                    tocsin_hrtf **hrtf, tocsin_failure *failure) {
    (void)context, (void)path, (void)rate_hz;
    *hrtf = NULL;
    return tocsin_failure_set(failure, TOCSIN_ERROR_UNSUPPORTED, "this build lacks libmysofa, which reads SOFA files");
}

#endif

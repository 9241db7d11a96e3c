#include "signals.h"

#include "codec/hrtf/hrtf.h"
#include "support/command.h"

/* A player's machine has no SOFA file, so all of it must be in the program. */
static void the_default_hrtf_is_in_the_program(void **state) {
    (void)state;
#ifdef DEFAULT_SOFA
    size_t sofa_bytes, program_bytes;
    char *const sofa = read_file(DEFAULT_SOFA, &sofa_bytes), *const program = read_file(PROGRAM, &program_bytes);
    bool is_within = false;
    for (size_t at = 0; at + sofa_bytes <= program_bytes && !is_within; at++)
        is_within = program[at] == sofa[0] && memcmp(program + at, sofa, sofa_bytes) == 0;
    free(sofa);
    free(program);
    assert_true(is_within);
#else
    skip();
#endif
}

#ifdef NCGEN

#define FRAMES 64

/* Four responses, each a click: from the left, ahead and above at 2 m, and from the right at 0.5 m. */
static const char *write_sofa(const char *convention, const char *rate_hz, const char *click) {
    const char *const folder = make_folder();
    const char *const path = text_of("%s/head.sofa", folder), *const source = text_of("%s/head.cdl", folder);
    FILE *const file = fopen(source, "w");
    assert_non_null(file);
    fprintf(file,
            "netcdf head { dimensions: I = 1; C = 3; R = 2; E = 1; N = %d; M = 4;\n"
            "variables:\n"
            "double ListenerPosition(I, C); ListenerPosition:Type = \"cartesian\";\n"
            "double ReceiverPosition(R, C, I); ReceiverPosition:Type = \"cartesian\";\n"
            "double SourcePosition(M, C); SourcePosition:Type = \"spherical\";\n"
            "double EmitterPosition(E, C, I); EmitterPosition:Type = \"cartesian\";\n"
            "double Data.IR(M, R, N); double Data.SamplingRate(I); double Data.Delay(M, R);\n"
            ":Conventions = \"SOFA\"; :Version = \"1.0\"; :SOFAConventions = \"%s\";\n"
            ":SOFAConventionsVersion = \"1.0\"; :DataType = \"FIR\"; :RoomType = \"free field\";\n"
            ":APIName = \"none\"; :APIVersion = \"1\"; :Title = \"clicks\"; :License = \"none\";\n"
            "data:\n"
            "ListenerPosition = 0, 0, 0; EmitterPosition = 0, 0, 0; ReceiverPosition = 0, 0.09, 0, 0, -0.09, 0;\n"
            "SourcePosition = 90, 0, 2, 270, 0, 0.5, 0, 0, 2, 0, 90, 2;\n"
            "Data.SamplingRate = %s; Data.Delay = 1, 15, 15, 1, 7, 7, 8, 8; Data.IR = 0",
            FRAMES, convention, rate_hz);
    for (int i = 1; i < 8 * FRAMES; i++)
        fprintf(file, ", %s", i % FRAMES == 20 + i / FRAMES ? click : "0");
    fputs("; }\n", file);
    assert_int_equal(fclose(file), 0);
    assert_int_equal(RUN(NCGEN, "-k", "nc4", "-o", path, source).status, 0);
    return path;
}

static void reads_the_farthest_sphere_at_any_rate(void **state) {
    (void)state;
    const char *const path = write_sofa("SimpleFreeFieldHRIR", "24000", "1");
    for (uint32_t scale = 1; scale <= 2; scale++) {
        tocsin_hrtf *hrtf;
        tocsin_failure failure = {0};
        tocsin_hrtf_read_path(NULL, path, 24000 * scale, &hrtf, &failure);
        assert_string_equal(failure.message, "");
        assert_int_equal(hrtf->point_count, 3);
        assert_int_equal(hrtf->frames, FRAMES * scale);
        assert_near(hrtf->points[0].direction.x, -1, 1e-5);
        assert_near(hrtf->points[1].direction.z, -1, 1e-5);
        assert_near(hrtf->points[2].direction.y, 1, 1e-5);
        assert_near(hrtf->points[0].delay_frames[1], 15 * scale, 1e-4);
        assert_near(hrtf->points[2].delay_frames[0], 8 * scale, 1e-4);
        assert_near(hrtf->points[1].responses[1][(size_t)25 * scale], 1, 0.1);
        tocsin_hrtf_free(NULL, hrtf);
    }
}

static void check_refused(const char *path, tocsin_result result, const char *cause) {
    tocsin_hrtf *hrtf;
    tocsin_failure failure;
    assert_int_equal(tocsin_hrtf_read_path(NULL, path, RATE, &hrtf, &failure), result);
    assert_contains(failure.message, cause);
    assert_null(hrtf);
}

static void a_bad_file_is_refused_with_its_cause(void **state) {
    (void)state;
    check_refused(write_sofa("GeneralFIR", "48000", "1"), TOCSIN_ERROR_DATA, "SimpleFreeFieldHRIR");
    check_refused(write_sofa("SimpleFreeFieldHRIR", "0", "1"), TOCSIN_ERROR_LIMIT, "sample rate");
    check_refused(write_sofa("SimpleFreeFieldHRIR", "48000", "NaN"), TOCSIN_ERROR_DATA, "not finite");
    check_refused(write_sofa("SimpleFreeFieldHRIR", "48000", "0"), TOCSIN_ERROR_DATA, "no response");

    const char *const folder = make_folder();
    size_t bytes;
    char *const whole = read_file(write_sofa("SimpleFreeFieldHRIR", "48000", "1"), &bytes);
    check_refused(write_bytes(folder, "half.sofa", whole, bytes / 2), TOCSIN_ERROR_DATA, "damaged");
    check_refused(write_text(folder, "empty.sofa", ""), TOCSIN_ERROR_DATA, "not a SOFA file");
    check_refused(write_text(folder, "text.sofa", "a settee"), TOCSIN_ERROR_DATA, "not a SOFA file");
    check_refused(text_of("%s/missing.sofa", folder), TOCSIN_ERROR_NOT_FOUND, "");
    free(whole);
}

static void a_refused_allocation_leaks_nothing(void **state) {
    (void)state;
    const char *const path = write_sofa("SimpleFreeFieldHRIR", "48000", "1");
    for (long refused = 1; refused <= 6; refused++) {
        static watcher watched;
        const tocsin_context context = watch(&watched);
        watched.refuse_allocation = refused;
        tocsin_hrtf *hrtf;
        tocsin_failure failure;
        const tocsin_result result = tocsin_hrtf_read_path(&context, path, 8000, &hrtf, &failure);
        assert_int_equal(result, watched.allocations >= refused ? TOCSIN_ERROR_MEMORY : TOCSIN_OK);
        tocsin_hrtf_free(&context, hrtf);
        assert_int_equal(watched.live_blocks, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_default_hrtf_is_in_the_program), cmocka_unit_test(reads_the_farthest_sphere_at_any_rate),
        cmocka_unit_test(a_bad_file_is_refused_with_its_cause), cmocka_unit_test(a_refused_allocation_leaks_nothing)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#else

static void needs_libmysofa_and_ncgen(void **state) {
    (void)state;
    skip();
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_default_hrtf_is_in_the_program),
                                       cmocka_unit_test(needs_libmysofa_and_ncgen)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#endif

/* What check, explain and convert make of curves and of `scatter`. */
#include "support/command.h"

/* The group's attributes begin at 3:17. */
static const char *make_source(const char *of_class, const char *of_group) {
    static char folder[512];
    snprintf(folder, sizeof folder, "%s", make_folder());
    static const int16_t samples[2000];
    write_wav(folder, "a.wav", 22050, 1, samples, COUNT(samples));
    write_text(folder, "audio.xml",
               text_of("<audio>\n<parameter name='p'/><class name='c' %s/>\n"
                       "<group name='g' %s class='c'><file>a</file></group></audio>",
                       of_class, of_group));
    return folder;
}

static void a_wrong_curve_gets_its_place_and_its_cause(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"near_by='p 0:-1'", "near must be 0 or more, not -1"},
        {"pan_by='p 0:0 1:2'", "pan must be from -1 to 1, not 2"},
        {"max_gain_by='p 0:-6'", "not -6; did you mean \"-6dB\"?"},
        {"delay_by='p 0:1dB'", "delay takes seconds, not \"1dB\""},
        {"delay_by='p 0:1..2'", "takes one value"},
        {"limit_by='p 0:0 1:4'", "limit must be a whole number from 1"},
        {"low_pass_by='p 0:0'", "low_pass must be from 10 to 20000"},
        {"trim_end_by='p 0:1 1:900f'", "all in seconds, or all in frames"},
        {"pitch_by='p power 0:1 1:2'", "only a level can be joined at equal power"},
        {"gain_by='p powr 0:0 1:1'", "did you mean \"power\"?"},
        {"gain_by='p power'", "gain_by needs points"},
        {"far_by='p 1:1 0:2'", "the points of far_by must rise"},
        {"far_by='q 0:1'", "there is no <parameter> \"q\""},
        {"faar_by='p 0:1'", "did you mean \"far_by\"?"},
        {"tempo_by='p 0:90'", "tempo takes no curve"},
        {"exit_by='p 0:1'", "exit takes no curve"},
        {"looping_by='p 0:1'", "looping takes no curve, since it is not one number"},
        {"scatter='9..3'", "the range of scatter is reversed"},
        {"scatter='-1'", "scatter must be 0 or more"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        const outcome checked = RUN_TOCSIN("check", make_source("", cases[i][0]));
        assert_contains(checked.err, "audio.xml:3:17: error: ");
        assert_contains(checked.err, cases[i][1]);
        assert_string_equal(checked.out, "1 group, 1 error\n");
    }
}

static void check_warns_of_what_defeats_a_curve_or_a_scatter(void **state) {
    (void)state;
    static const char *const cases[][3] = {
        {"", "near='2' near_by='p 0:1'", "near has no effect, since near_by gives its value"},
        {"near_by='p 0:1'", "near='2'", "write near_by=\"none\" beside it"},
        {"", "gain_by='p 0:0 1:0dB'", "only some points of gain_by have a unit"},
        {"positioned='no'", "delay_by='distance 0:0 343:1'", "always 0 with positioned=\"no\""},
        {"", "every_by='p 0:0 1:1'", "a thousand triggers a second"},
        {"positioned='no'", "scatter='5'", "scatter has no effect"},
        {"distance_model='linear' far='10'", "scatter='10..20'", "scatter is never within far"},
        {"near='2'", "near_by='p 0:1'", NULL},
        {"near_by='p 0:1'", "near='2' near_by='none'", NULL},
        {"", "gain='0.5' gain_by='p linear 0:0 1:0dB' delay='1' delay_by='p 0:1'", NULL},
        {"", "gain='2' max_gain_by='p 0:1 1:4'", NULL},
        {"", "gain='2' gain_by='p 0:0 1:0.5'", NULL},
        {"far='0.5'", "near_by='p 0:0.1'", NULL},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        const outcome checked = RUN_TOCSIN("check", make_source(cases[i][0], cases[i][1]));
        assert_string_equal(checked.out, cases[i][2] ? "1 group, 1 warning\n" : "1 group, no problems\n");
        if (cases[i][2]) {
            assert_contains(checked.err, "audio.xml:3:17: warning: ");
            assert_contains(checked.err, cases[i][2]);
        }
    }
}

static void explain_and_convert_keep_units_and_joins(void **state) {
    (void)state;
    const char *source = make_source("gain_by='p power 0:-40dB 1:0dB'", "pitch_by='p 0:-12st 1:7st' scatter='5..20' "
                                                                        "delay_by='distance 0:0 343:1000ms'");
    char converted[600];
    snprintf(converted, sizeof converted, "%s/out", make_folder());
    assert_int_equal(RUN_TOCSIN("convert", source, "-o", converted).status, 0);
    for (int is_converted = 0; is_converted < 2; is_converted++) {
        const outcome shown = RUN_TOCSIN("explain", is_converted ? converted : source, "g");
        assert_contains(shown.out, "\ngain_by               p power 0:-40dB 1:0dB");
        assert_contains(shown.out, "\npitch_by              p 0:-12st 1:7st");
        assert_contains(shown.out, "\ndelay_by              distance 0:0 343:1000ms");
        assert_contains(shown.out, "\nscatter               5..20");
        assert_null(strstr(shown.out, "near_by"));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_wrong_curve_gets_its_place_and_its_cause),
        cmocka_unit_test(check_warns_of_what_defeats_a_curve_or_a_scatter),
        cmocka_unit_test(explain_and_convert_keep_units_and_joins),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

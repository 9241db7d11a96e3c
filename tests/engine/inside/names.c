/* Interned texts, conditions, languages and unknown names. */
#include "stack.h"

#include "base/text.h"

static uint64_t hash_of(const char *name) {
    return tocsin_name_hash(name, strlen(name));
}

/* ---- Texts ---- */

/* Every text passes through one buffer, as those that a game prints do. */
static void texts_keep_their_ids_until_a_sweep_finds_them_unused(void **state) {
    (void)state;
    struct {
        const tocsin_text *text; /* or NULL */
        uint32_t id;
        bool is_kept;
    } model[200] = {{0}};
    static tocsin_texts texts;
    char spelt[16];
    for (int step = 1; step <= 5000; step++) {
        const uint32_t at = stack_dice(COUNT(model));
        /* Two spellings of one name are two texts. */
        snprintf(spelt, sizeof spelt, "%s%u", at % 2 ? "name" : "NAME", (unsigned)at / 2);
        assert_ptr_equal(tocsin_texts_find(&texts, spelt), model[at].text);
        tocsin_text *text = tocsin_texts_intern(stack.context, &texts, spelt);
        assert_string_equal(text->text, spelt);
        assert_true(!model[at].text || (text == model[at].text && text->id == model[at].id));
        assert_ptr_equal(tocsin_texts_find(&texts, spelt), text);
        assert_in_range(text->id, 1, COUNT(model));
        model[at].text = text;
        model[at].id = text->id;
        if (!stack_dice(100))
            model[at].is_kept = tocsin_texts_keep(&texts, text) == text->id;
        if (step % 100)
            continue;
        for (size_t i = 0; i < COUNT(model); i++) {
            assert_true(!model[i].text || tocsin_texts_at(&texts, model[i].id) == model[i].text);
            if (!stack_dice(3))
                tocsin_texts_mark(&texts, model[i].text ? model[i].id : 0);
            else if (!model[i].is_kept)
                model[i].text = NULL;
        }
        tocsin_texts_sweep(stack.context, &texts);
        assert_ptr_equal(tocsin_texts_find(&texts, spelt), model[at].text);
    }
    assert_null(tocsin_texts_at(&texts, 0));
    assert_null(tocsin_texts_at(&texts, COUNT(model) + 1));
    assert_int_equal(tocsin_texts_keep(&texts, NULL), 0);
    tocsin_texts_free(stack.context, &texts);
}

static void a_text_is_added_whole_with_its_data_or_not_at_all(void **state) {
    (void)state;
    const uint64_t data[] = {7, 8};
    for (long granted = 0, is_refused = true; is_refused; granted++) {
        tocsin_texts texts = {0};
        stack_refuse(granted);
        const tocsin_text *text = tocsin_texts_add(stack.context, &texts, "odd", data, sizeof data);
        stack.watched.refuse_allocation = 0;
        is_refused = !text;
        assert_true(is_refused || granted);
        assert_ptr_equal(tocsin_texts_find(&texts, "odd"), text);
        text = text ? text : tocsin_texts_add(stack.context, &texts, "odd", data, sizeof data);
        assert_int_equal(text->id, 1);
        assert_int_equal((uintptr_t)text->data % sizeof *data, 0);
        assert_memory_equal(text->data, data, sizeof data);
        tocsin_texts_free(stack.context, &texts);
    }
}

/* ---- Conditions ---- */

static tocsin_terms terms_of(tocsin_names *names, const char *text) {
    return tocsin_names_terms(names, tocsin_names_intern_conditions(names, text)->id);
}

static void a_stronger_level_of_conditions_goes_over_or_hides_a_weaker(void **state) {
    (void)state;
    tocsin_names names = {0};
    tocsin_names_init(&names, stack.context);
    tocsin_condition_stack conditions = {
        .levels = {[TOCSIN_CONDITIONS_OF_CALL] = terms_of(&names, "a=early a=call hidden="),
                   [TOCSIN_CONDITIONS_OF_EMITTER] = terms_of(&names, "a=emitter b=emitter"),
                   [TOCSIN_CONDITIONS_OF_ENGINE] = terms_of(&names, "b=engine c=engine hidden=engine"),
                   [TOCSIN_CONDITIONS_OF_ACTOR] = terms_of(&names, "a=actor c=actor D=Actor")}};
    const char *const values[][2] = {{"a", "call"}, {"b", "emitter"}, {"c", "engine"}, {"d", "actor"}};
    for (size_t i = 0; i < COUNT(values); i++)
        assert_int_equal(tocsin_condition_value(&conditions, hash_of(values[i][0])), hash_of(values[i][1]));
    assert_int_equal(tocsin_condition_value(&conditions, hash_of("hidden")), 0);

    const tocsin_term when[] = {{hash_of("a"), hash_of("call"), false},
                                {hash_of("unset"), hash_of("call"), true},
                                {hash_of("b"), hash_of("emitter"), true}};
    assert_true(tocsin_when_holds((tocsin_terms){when, 2}, &conditions));
    assert_false(tocsin_when_holds((tocsin_terms){when, 3}, &conditions));
    conditions.top = (tocsin_term){hash_of("a"), hash_of("top"), false};
    assert_false(tocsin_when_holds((tocsin_terms){when, 1}, &conditions));
    tocsin_names_free(&names);
}

static void a_mistake_in_conditions_changes_nothing(void **state) {
    (void)state;
    tocsin_names names = {0};
    tocsin_names_init(&names, stack.context);
    assert_null(tocsin_names_intern_conditions(&names, "a=1 nonsense")->data);
    assert_string_equal(stack.watched.text, "");
    assert_ok(tocsin_names_set_conditions(&names, "a=1 b=2"));
    assert_ok(tocsin_names_set_conditions(&names, "b="));
    assert_int_not_equal(tocsin_names_set_conditions(&names, "a=3 c=4 nonsense"), TOCSIN_OK);
    stack_expect("in the conditions \"a=3 c=4 nonsense\"");
    assert_int_equal(names.conditions.count, 1);
    assert_int_equal(names.conditions.items[0].value, hash_of("1"));
    tocsin_names_free(&names);
}

/* ---- Languages ---- */

static void a_list_of_languages_holds_the_fallbacks_of_each(void **state) {
    (void)state;
    tocsin_names names = {0};
    tocsin_names_init(&names, stack.context);
    assert_ok(tocsin_names_set_languages(&names, "zh-Hant_TW en", "de"));
    assert_int_equal(tocsin_names_set_languages(&names, "fr", "a-b-c-d e-f-g-h i-j-k-l m-n-o-p q"), TOCSIN_ERROR_LIMIT);
    stack_expect("at most 16 languages");
    const char *const wanted[] = {"zh-Hant_TW", "zh-Hant", "zh", "en"};
    assert_int_equal(names.file_languages.count, COUNT(wanted));
    for (size_t i = 0; i < COUNT(wanted); i++)
        assert_int_equal(names.file_languages.items[i], hash_of(wanted[i]));
    assert_int_equal(names.caption_languages.items[0], hash_of("de"));
    assert_int_equal(names.conditions.items[0].value, hash_of(wanted[0]));
    tocsin_names_free(&names);
}

static void a_layer_falls_back_on_the_best_language_that_it_has(void **state) {
    (void)state;
    stack_open(STACK_CONTEXT,
               "<group name='named'><file when='language=fr'>a</file><file when='language=en'>b</file>"
               "<file when='language=pt mood=sad'>c</file></group>"
               "<group name='neutral'><file when='language=fr'>a</file><file>b</file></group>",
               0);
    static const struct {
        const char *group, *wanted, *conditions, *winner;
    } cases[] = {{"named", "pt-BR en fr", "language=pt-BR mood=sad", "pt"},
                 {"named", "pt-BR en fr", "language=pt-BR", "en"},
                 {"named", "de", "language=de", "fr"},
                 {"named", "en", "language=it", "it"},
                 {"neutral", "de fr", "language=de", "fr"},
                 {"neutral", "de", "language=de", NULL}};
    tocsin_names names = {0};
    tocsin_names_init(&names, stack.context);
    for (size_t i = 0; i < COUNT(cases); i++) {
        tocsin_languages wanted;
        assert_true(tocsin_languages_read(cases[i].wanted, &wanted));
        tocsin_condition_stack conditions = {.levels = {terms_of(&names, cases[i].conditions)}};
        tocsin_language_fall_back(&wanted, tocsin_bank_find_group(stack.bank, cases[i].group)->layers, &conditions);
        assert_int_equal(tocsin_condition_value(&conditions, hash_of("language")),
                         cases[i].winner ? hash_of(cases[i].winner) : 0);
    }
    tocsin_names_free(&names);
}

/* ---- Unknown names ---- */

static void an_unknown_name_is_reported_once_for_each_bank(void **state) {
    (void)state;
    stack_open(STACK_CONTEXT, "<group name='trumpet'><file>a</file></group>", 0);
    tocsin_unknown_names unknown = {0};
    for (int round = 0; round < 2; round++) {
        tocsin_unknown_report(stack.context, &unknown, stack.bank, TOCSIN_ELEMENT_GROUP, "trumpat");
        tocsin_unknown_report(stack.context, &unknown, stack.bank, TOCSIN_ELEMENT_GROUP, "TRUMPAT");
        tocsin_unknown_update(stack.context, &unknown, stack.bank, SIZE_MAX);
        assert_int_equal(stack.watched.errors + stack.watched.warnings, 1);
        stack_expect("did you mean \"trumpet\"");
        tocsin_unknown_reset(stack.context, &unknown);
    }
    tocsin_unknown_free(stack.context, &unknown);
}

static void a_large_bank_is_searched_for_hints_a_few_names_at_a_time(void **state) {
    (void)state;
    char xml[4000] = "<group name='trumpet'/><group name='bassoon'/>";
    for (int i = 0; i < 100; i++)
        snprintf(xml + strlen(xml), sizeof xml - strlen(xml), "<group name='g%d'/>", i);
    stack_open(STACK_CONTEXT, xml, 0);
    tocsin_unknown_names unknown = {0};
    const char *const names[] = {"trumpat", "nothing_like_any", "basoon", "still_waiting"};
    for (size_t i = 0; i < COUNT(names); i++)
        tocsin_unknown_report(stack.context, &unknown, stack.bank, TOCSIN_ELEMENT_GROUP, names[i]);
    assert_int_equal(stack.watched.errors, COUNT(names));
    assert_null(strstr(stack.watched.text, "did you mean"));
    int updates = 0;
    for (; stack.watched.warnings < 2 && updates < 1000; updates++)
        tocsin_unknown_update(stack.context, &unknown, stack.bank, 10);
    assert_in_range(updates, 30, 100);
    assert_contains(stack.watched.text, "\"trumpat\", did you mean \"trumpet\"");
    stack_expect("\"basoon\", did you mean \"bassoon\"");
    tocsin_unknown_free(stack.context, &unknown);
}

int test_names(void) {
    const struct CMUnitTest names[] = {
        STACK_TEST(texts_keep_their_ids_until_a_sweep_finds_them_unused),
        STACK_TEST(a_text_is_added_whole_with_its_data_or_not_at_all),
        STACK_TEST(a_stronger_level_of_conditions_goes_over_or_hides_a_weaker),
        STACK_TEST(a_mistake_in_conditions_changes_nothing),
        STACK_TEST(a_list_of_languages_holds_the_fallbacks_of_each),
        STACK_TEST(a_layer_falls_back_on_the_best_language_that_it_has),
        STACK_TEST(an_unknown_name_is_reported_once_for_each_bank),
        STACK_TEST(a_large_bank_is_searched_for_hints_a_few_names_at_a_time),
    };
    return cmocka_run_group_tests(names, NULL, NULL);
}

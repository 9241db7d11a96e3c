/* The ordered set that banks share, against a plain array. */
#include "bank/banks.h"
#include "base/random.h"
#include "base/tree.h"

enum {
    KEYS = 3000,
    COPIES = 4
};

typedef struct version {
    tocsin_tree tree;
    bool has[KEYS];
} version;

/* Each is the value of one pair, and counts the references to itself. */
static int references[KEYS];

static void retain(void *value) {
    ++*(int *)value;
}

static void release(void *value) {
    assert_true(--*(int *)value >= 0);
}

static uint64_t key_of(size_t number) {
    return number / 50;
}

static void check(const version *one, uint64_t first_key, uint64_t last_key) {
    tocsin_tree_cursor cursor = tocsin_tree_range(&one->tree, first_key, last_key);
    size_t count = 0;
    for (size_t i = 0; i < KEYS; i++) {
        if (!one->has[i])
            continue;
        assert_ptr_equal(tocsin_tree_at(&one->tree, count++), &references[i]);
        assert_true(references[i] > 0);
        if (key_of(i) < first_key || key_of(i) > last_key)
            continue;
        assert_ptr_equal(cursor.value, &references[i]);
        assert_int_equal(cursor.key, key_of(i));
        tocsin_tree_next(&cursor);
    }
    assert_null(cursor.value);
    assert_null(tocsin_tree_at(&one->tree, count));
    assert_int_equal(tocsin_tree_count(&one->tree), count);
}

/* A run of pairs that rises, falls or is scattered. Now and then an allocation is refused. */
static void change(version *one, tocsin_random *random) {
    static const size_t strides[] = {1, KEYS - 1, 677};
    const tocsin_context context = heard_context();
    const size_t stride = strides[tocsin_random_below(random, COUNT(strides))];
    const bool puts = tocsin_random_below(random, 2);
    size_t number = tocsin_random_below(random, KEYS);
    heard.refuse_allocation = heard.allocations + tocsin_random_below(random, 100);
    for (size_t left = 1U << tocsin_random_below(random, 13); left; left--, number = (number + stride) % KEYS)
        if (puts ? tocsin_tree_put(&context, &one->tree, key_of(number), &references[number])
                 : tocsin_tree_remove(&context, &one->tree, key_of(number), &references[number]))
            one->has[number] = puts;
    heard.refuse_allocation = 0;
}

static void a_change_to_one_copy_leaves_the_others(void **state) {
    (void)state;
    static const tocsin_tree_ownership ownership = {retain, release};
    static version versions[COPIES];
    tocsin_random random = {1};
    for (size_t i = 0; i < COPIES; i++)
        versions[i].tree.ownership = &ownership;
    for (int round = 0; round < 400; round++) {
        version made = versions[tocsin_random_below(&random, COPIES)];
        made.tree = tocsin_tree_copy(&made.tree);
        change(&made, &random);
        version *replaced = &versions[tocsin_random_below(&random, COPIES)];
        tocsin_tree_free(&replaced->tree);
        *replaced = made;
        const uint64_t first_key = tocsin_random_below(&random, KEYS / 50);
        for (size_t i = 0; i < COPIES; i++)
            check(&versions[i], first_key, first_key + tocsin_random_below(&random, 30));
    }
    for (size_t i = 0; i < COPIES; i++)
        tocsin_tree_free(&versions[i].tree);
    for (size_t i = 0; i < KEYS; i++)
        assert_int_equal(references[i], 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {BANK_TEST(a_change_to_one_copy_leaves_the_others)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include "base/tree.h"

#include "base/memory.h"

#include <string.h>

enum {
    WIDTH = 32
};

typedef struct pair {
    uint64_t key;
    void *value;
} pair;

/* A node is never empty, and is changed only while it has one reference. Thin nodes are not merged: each is freed when
 * its last item goes, which is enough to keep the memory in proportion to the pairs. */
typedef struct tocsin_tree_node {
    TOCSIN_ATOMIC(size_t) references;
    tocsin_context context;
    size_t total; /* of the pairs under it */
    uint32_t count;
    bool is_leaf;
    /* Above the leaves, pair i only parts child i from the child before, and the first is not used. */
    pair pairs[WIDTH];
    struct tocsin_tree_node *children[]; /* none in a leaf */
} node;

static bool is_before(pair a, pair b) {
    return a.key != b.key ? a.key < b.key : (uintptr_t)a.value < (uintptr_t)b.value;
}

/* The first place from `first` on whose pair is after `wanted`. The keys are counted and not halved: hashes make every
 * branch of a binary search a guess, and each of its cache misses waits for the one before. */
static uint32_t place_after(const node *at, uint32_t first, pair wanted) {
    uint32_t place = first;
    for (uint32_t i = first + 3; i < at->count; i += 4)
        place += 4 * (at->pairs[i].key < wanted.key);
    while (place < at->count && !is_before(wanted, at->pairs[place]))
        place++;
    return place;
}

static uint32_t child_for(const node *at, pair wanted) {
    return place_after(at, 1, wanted) - 1;
}

static node *make_node(const tocsin_context *context, bool is_leaf) {
    node *made = tocsin_reallocate(context, NULL, 1, sizeof *made + (is_leaf ? 0 : WIDTH * sizeof *made->children));
    if (!made)
        return NULL;
    made->count = 0;
    made->is_leaf = is_leaf;
    made->total = 0;
    atomic_init(&made->references, 1);
    made->context = tocsin_context_copy(context);
    return made;
}

static void release_node(const tocsin_tree *tree, node *at) {
    if (!at || TOCSIN_ADD(&at->references, (size_t)-1) != 1)
        return;
    for (uint32_t i = 0; i < at->count; i++) {
        if (!at->is_leaf)
            release_node(tree, at->children[i]);
        else if (tree->ownership)
            tree->ownership->release(at->pairs[i].value);
    }
    const tocsin_context context = at->context;
    tocsin_free(&context, at);
}

tocsin_tree tocsin_tree_copy(const tocsin_tree *tree) {
    if (tree->root)
        TOCSIN_ADD(&tree->root->references, 1);
    return *tree;
}

void tocsin_tree_free(tocsin_tree *tree) {
    release_node(tree, tree->root);
    tree->root = NULL;
}

static void copy_items(node *to, uint32_t to_place, const node *from, uint32_t from_place, uint32_t count) {
    memmove(to->pairs + to_place, from->pairs + from_place, count * sizeof *to->pairs);
    if (!to->is_leaf)
        memmove(to->children + to_place, from->children + from_place, count * sizeof *to->children);
}

/* Trades a reference to a node for one to a node like it that may be changed. With no memory it is NULL, and the
 * reference is kept. */
static node *unshare(const tocsin_context *context, const tocsin_tree *tree, node *shared) {
    if (TOCSIN_LOAD(&shared->references) == 1)
        return shared;
    node *own = make_node(context, shared->is_leaf);
    if (!own)
        return NULL;
    own->count = shared->count;
    own->total = shared->total;
    copy_items(own, 0, shared, 0, own->count);
    for (uint32_t i = 0; i < own->count; i++) {
        if (!own->is_leaf)
            TOCSIN_ADD(&own->children[i]->references, 1);
        else if (tree->ownership)
            tree->ownership->retain(own->pairs[i].value);
    }
    release_node(tree, shared);
    return own;
}

static node *unshare_child(const tocsin_context *context, const tocsin_tree *tree, node *parent, uint32_t place) {
    node *child = unshare(context, tree, parent->children[place]);
    if (child)
        parent->children[place] = child;
    return child;
}

static void insert_item(node *at, uint32_t place, pair item, node *child) {
    if (place < at->count)
        copy_items(at, place + 1, at, place, at->count - place);
    at->count++;
    at->pairs[place] = item;
    if (child)
        at->children[place] = child;
}

/* Pairs often come in rising runs: of keys, or of the values of one key. To cut a node in half would leave every node
 * of a run half empty, so it is cut where the run goes on. */
static uint32_t place_to_split(const node *full, pair wanted) {
    const uint32_t place = place_after(full, 1, wanted);
    const bool is_run =
        place == WIDTH || (full->pairs[place - 1].key == wanted.key && full->pairs[place].key != wanted.key);
    return is_run ? TOCSIN_MIN(place, WIDTH - 1) : WIDTH / 2;
}

/* Makes room for `wanted` under a full child that is not shared. */
static bool split_child(const tocsin_context *context, node *parent, uint32_t place, pair wanted) {
    node *left = parent->children[place], *right = make_node(context, left->is_leaf);
    if (!right)
        return false;
    left->count = place_to_split(left, wanted);
    right->count = WIDTH - left->count;
    copy_items(right, 0, left, left->count, right->count);
    for (uint32_t i = 0; i < right->count; i++)
        right->total += right->is_leaf ? 1 : right->children[i]->total;
    left->total -= right->total;
    insert_item(parent, place + 1, right->pairs[0], right);
    return true;
}

static bool is_at(const node *leaf, uint32_t place_past, pair wanted) {
    return place_past && !is_before(leaf->pairs[place_past - 1], wanted);
}

typedef enum outcome {
    REFUSED,
    UNCHANGED,
    CHANGED,
} outcome;

/* `at` is not shared, and has room. */
static outcome put_under(const tocsin_context *context, const tocsin_tree *tree, node *at, pair wanted) {
    if (at->is_leaf) {
        const uint32_t place = place_after(at, 0, wanted);
        if (is_at(at, place, wanted))
            return UNCHANGED;
        insert_item(at, place, wanted, NULL);
        if (tree->ownership)
            tree->ownership->retain(wanted.value);
        at->total++;
        return CHANGED;
    }
    uint32_t place = child_for(at, wanted);
    const node *child = unshare_child(context, tree, at, place);
    if (!child)
        return REFUSED;
    if (child->count == WIDTH) {
        if (!split_child(context, at, place, wanted))
            return REFUSED;
        place += !is_before(wanted, at->pairs[place + 1]);
    }
    const outcome result = put_under(context, tree, at->children[place], wanted);
    at->total += result == CHANGED;
    return result;
}

bool tocsin_tree_put(const tocsin_context *context, tocsin_tree *tree, uint64_t key, const void *value) {
    const pair wanted = {key, (void *)value};
    node *root = !tree->root                  ? make_node(context, true)
                 : tree->root->count == WIDTH ? make_node(context, false)
                                              : unshare(context, tree, tree->root);
    if (!root)
        return false;
    if (!root->count && tree->root) {
        insert_item(root, 0, wanted, tree->root);
        root->total = tree->root->total;
    }
    tree->root = root;
    return put_under(context, tree, root, wanted) != REFUSED;
}

/* `at` is not shared, and may be left empty. */
static outcome remove_under(const tocsin_context *context, const tocsin_tree *tree, node *at, pair wanted) {
    uint32_t place = 0;
    if (at->is_leaf) {
        place = place_after(at, 0, wanted);
        if (!is_at(at, place--, wanted))
            return UNCHANGED;
        if (tree->ownership)
            tree->ownership->release(at->pairs[place].value);
    } else {
        place = child_for(at, wanted);
        node *child = unshare_child(context, tree, at, place);
        const outcome result = child ? remove_under(context, tree, child, wanted) : REFUSED;
        if (result != CHANGED || child->count) {
            at->total -= result == CHANGED;
            return result;
        }
        release_node(tree, child);
    }
    copy_items(at, place, at, place + 1, --at->count - place);
    at->total--;
    return CHANGED;
}

bool tocsin_tree_remove(const tocsin_context *context, tocsin_tree *tree, uint64_t key, const void *value) {
    node *root = tree->root ? unshare(context, tree, tree->root) : NULL;
    if (!root)
        return !tree->root;
    const outcome result = remove_under(context, tree, root, (pair){key, (void *)value});
    tree->root = root;
    if (root->count == 0 || (root->count == 1 && !root->is_leaf)) {
        tree->root = root->count ? root->children[0] : NULL;
        root->count = 0;
        release_node(tree, root);
    }
    return result != REFUSED;
}

size_t tocsin_tree_count(const tocsin_tree *tree) {
    return tree->root ? tree->root->total : 0;
}

void *tocsin_tree_at(const tocsin_tree *tree, size_t index) {
    const node *at = tree->root;
    if (!at || index >= at->total)
        return NULL;
    while (!at->is_leaf) {
        uint32_t place = 0;
        for (; index >= at->children[place]->total; place++)
            index -= at->children[place]->total;
        at = at->children[place];
    }
    return at->pairs[index].value;
}

static void stand_at(tocsin_tree_cursor *cursor, const node *leaf, uint32_t place) {
    cursor->leaf = leaf;
    cursor->place = place;
    cursor->key = leaf->pairs[place].key;
    cursor->value = cursor->key <= cursor->last_key ? leaf->pairs[place].value : NULL;
}

/* Goes to the first pair under `at` that is after `wanted`. False if there is none. */
static bool seek(tocsin_tree_cursor *cursor, const node *at, pair wanted) {
    if (!at->is_leaf) {
        for (uint32_t place = child_for(at, wanted); place < at->count; place++)
            if (seek(cursor, at->children[place], wanted))
                return true;
        return false;
    }
    const uint32_t place = place_after(at, 0, wanted);
    if (place < at->count)
        stand_at(cursor, at, place);
    return place < at->count;
}

tocsin_tree_cursor tocsin_tree_range(const tocsin_tree *tree, uint64_t first_key, uint64_t last_key) {
    tocsin_tree_cursor cursor = {.root = tree->root, .last_key = last_key};
    if (tree->root)
        seek(&cursor, tree->root, (pair){first_key, NULL});
    return cursor;
}

void tocsin_tree_next(tocsin_tree_cursor *cursor) {
    if (cursor->place + 1 < cursor->leaf->count)
        stand_at(cursor, cursor->leaf, cursor->place + 1);
    else if (!seek(cursor, cursor->root, cursor->leaf->pairs[cursor->place]))
        cursor->value = NULL;
}

static const node *step_towards(const node *at, pair wanted) {
    return at->is_leaf ? NULL : at->children[child_for(at, wanted)];
}

/* The highest node that is on the way to a pair from both roots, or NULL. */
static const node *find_shared(const node *root, const node *other_root, pair wanted) {
    for (const node *at = root; at; at = step_towards(at, wanted))
        for (const node *other = other_root; other; other = step_towards(other, wanted))
            if (at == other)
                return at;
    return NULL;
}

void tocsin_tree_pass_shared(tocsin_tree_cursor *a, tocsin_tree_cursor *b) {
    if (a->leaf != b->leaf) {
        tocsin_tree_next(a);
        tocsin_tree_next(b);
        return;
    }
    const node *last = find_shared(a->root, b->root, a->leaf->pairs[a->place]);
    while (!last->is_leaf)
        last = last->children[last->count - 1];
    stand_at(a, last, last->count - 1);
    stand_at(b, last, last->count - 1);
    tocsin_tree_next(a);
    tocsin_tree_next(b);
}

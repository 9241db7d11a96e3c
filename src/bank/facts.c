#include "bank/facts.h"

#include "bank/paths.h"
#include "base/unicode.h"

#include <string.h>

/* The key of a path or a prefix begins with the hash of its first folder, so those in one folder are a range. */
#define WITHIN_FOLDER (UINT64_MAX >> 24)

static uint64_t rooted_key(tocsin_fact_type type, uint64_t root_hash, uint64_t hash) {
    return tocsin_fact_key(type, (root_hash & ~WITHIN_FOLDER) | (hash & WITHIN_FOLDER));
}

static void visit_key(uint64_t key, tocsin_fact_visitor *visit, void *user) {
    visit(user, (tocsin_fact_range){key, key});
}

static void visit_folder(uint64_t key, tocsin_fact_visitor *visit, void *user) {
    visit(user, (tocsin_fact_range){key & ~WITHIN_FOLDER, key | WITHIN_FOLDER});
}

uint64_t tocsin_fact_of_name(tocsin_element element, const char *name) {
    return tocsin_fact_key(TOCSIN_FACT_NAME, tocsin_name_hash(name, strlen(name)) + element);
}

static uint64_t path_key(const char *path, size_t folder_length, size_t length) {
    const uint64_t root_hash = folder_length ? tocsin_name_hash(path, folder_length) : 0;
    return rooted_key(TOCSIN_FACT_PATH, root_hash, tocsin_name_hash(path, length));
}

uint64_t tocsin_fact_of_path(const char *path, size_t length) {
    const size_t folder_length = strcspn(path, "/\\");
    return path_key(path, folder_length < length ? folder_length : 0, length);
}

/* A hash that is taken a byte at a time, so that one pass over a path gives the keys of all its prefixes. */
typedef struct prefix_hash {
    uint64_t whole, root; /* `root` is 0 until the first slash */
} prefix_hash;

static void extend(prefix_hash *hash, int byte) {
    hash->whole = (hash->whole + (uint64_t)byte + 1) * 0x9E3779B97F4A7C15U;
    hash->whole ^= hash->whole >> 32;
    if (byte == '/' && !hash->root)
        hash->root = hash->whole | 1;
}

static uint64_t prefix_key(prefix_hash hash) {
    return rooted_key(TOCSIN_FACT_PREFIX, hash.root, hash.whole);
}

/* Visits the key of each prefix, the empty one and the whole included, unless `visit` is NULL. */
static prefix_hash walk_prefixes(const char *text, tocsin_fact_visitor *visit, void *user) {
    tocsin_folding folding;
    tocsin_folding_start(&folding, text, strlen(text));
    for (prefix_hash hash = {0};;) {
        if (visit)
            visit_key(prefix_key(hash), visit, user);
        const int byte = tocsin_folding_next(&folding);
        if (byte < 0)
            return hash;
        extend(&hash, byte);
    }
}

uint64_t tocsin_fact_of_prefix(const char *prefix) {
    return prefix_key(walk_prefixes(prefix, NULL, NULL));
}

void tocsin_facts_near_file(const char *path, tocsin_fact_visitor *visit, void *user) {
    visit_key(tocsin_fact_of_path(path, strlen(path)), visit, user);
    const char *extension = tocsin_path_audio_extension(path);
    if (!extension)
        return;
    visit_key(tocsin_fact_of_path(path, (size_t)(extension - path)), visit, user);
    walk_prefixes(path, visit, user);
}

void tocsin_facts_near_added(const char *path, tocsin_fact_visitor *visit, void *user) {
    tocsin_facts_near_file(path, visit, user);
    if (!tocsin_path_audio_extension(path))
        walk_prefixes(path, visit, user);
}

void tocsin_facts_near_root_name(const char *name, tocsin_fact_visitor *visit, void *user) {
    tocsin_facts_near_file(name, visit, user);
    visit_folder(path_key(name, strcspn(name, "\\"), strlen(name)), visit, user);
    prefix_hash hash = walk_prefixes(name, visit, user);
    extend(&hash, '/');
    visit_folder(prefix_key(hash), visit, user);
}

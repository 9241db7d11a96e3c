#include "engine/common/index.h"

static void link_node(tocsin_index *index, tocsin_index_node *node) {
    tocsin_index_node **bucket = &index->buckets.items[tocsin_index_bucket(index, node->hash)];
    node->next = *bucket;
    *bucket = node;
}

/* Linear hashing: the new bucket takes its share of just one old one. */
static bool add_bucket(const tocsin_context *context, tocsin_index *index) {
    const size_t added = index->buckets.count;
    if (!TOCSIN_PUSH(context, index->buckets, NULL))
        return false;
    if (added > index->mask)
        index->mask = 2 * index->mask + 1;
    tocsin_index_node **split = &index->buckets.items[added & index->mask >> 1], *node = *split;
    *split = NULL;
    for (tocsin_index_node *next = NULL; node; node = next) {
        next = node->next;
        link_node(index, node);
    }
    return true;
}

bool tocsin_index_add(const tocsin_context *context, tocsin_index *index, tocsin_index_node *node, uint64_t hash) {
    while (index->buckets.count < 2 * (index->count + 1))
        if (!add_bucket(context, index))
            return false;
    node->hash = hash;
    link_node(index, node);
    index->count++;
    return true;
}

void tocsin_index_remove(tocsin_index *index, const tocsin_index_node *node) {
    tocsin_index_node **link = &index->buckets.items[tocsin_index_bucket(index, node->hash)];
    while (*link != node)
        link = &(*link)->next;
    *link = node->next;
    index->count--;
}

void tocsin_index_free(const tocsin_context *context, tocsin_index *index) {
    tocsin_free(context, index->buckets.items);
    *index = (tocsin_index){0};
}

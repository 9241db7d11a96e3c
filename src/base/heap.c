#include "base/heap.h"

/* Makes one tree of two, either of which may be NULL. */
static tocsin_heap_node *join(tocsin_heap_node *a, tocsin_heap_node *b) {
    if (!a || !b)
        return a ? a : b;
    const bool a_is_first = a->key != b->key ? a->key < b->key : a->order < b->order;
    tocsin_heap_node *parent = a_is_first ? a : b, *child = a_is_first ? b : a;
    child->previous = parent;
    child->next = parent->child;
    if (child->next)
        child->next->previous = child;
    parent->child = child;
    return parent;
}

/* Joining siblings in pairs first, and then from the last pair back, is what keeps the trees shallow. */
static tocsin_heap_node *join_siblings(tocsin_heap_node *node) {
    tocsin_heap_node *pairs = NULL, *tree = NULL;
    while (node) {
        tocsin_heap_node *rest = node->next ? node->next->next : NULL, *pair = join(node, node->next);
        pair->next = pairs;
        pairs = pair;
        node = rest;
    }
    while (pairs) {
        tocsin_heap_node *pair = pairs;
        pairs = pair->next;
        tree = join(tree, pair);
    }
    return tree;
}

void tocsin_heap_add(tocsin_heap *heap, tocsin_heap_node *node) {
    node->order = heap->added++;
    node->child = NULL;
    heap->first = join(heap->first, node);
}

void tocsin_heap_remove(tocsin_heap *heap, tocsin_heap_node *node) {
    if (node == heap->first) {
        heap->first = NULL;
    } else {
        *(node->previous->child == node ? &node->previous->child : &node->previous->next) = node->next;
        if (node->next)
            node->next->previous = node->previous;
    }
    heap->first = join(heap->first, join_siblings(node->child));
}

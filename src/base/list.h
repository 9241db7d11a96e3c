/* Lists whose links lie inside their items. A head is a link too, and must not move. */
#ifndef TOCSIN_BASE_LIST_H
#define TOCSIN_BASE_LIST_H

#include "tocsin/base.h"

typedef struct tocsin_link {
    struct tocsin_link *previous, *next;
} tocsin_link;

/* Makes an empty list, or a link that is in none. */
static inline void tocsin_list_init(tocsin_link *link) {
    link->previous = link->next = link;
}

static inline bool tocsin_list_is_empty(const tocsin_link *head) {
    return head->next == head;
}

/* Puts `link` before `head`, which is at the end of its list. */
static inline void tocsin_list_append(tocsin_link *head, tocsin_link *link) {
    link->previous = head->previous;
    link->next = head;
    head->previous->next = link;
    head->previous = link;
}

/* Harmless for a link that is in no list. */
static inline void tocsin_list_remove(tocsin_link *link) {
    link->previous->next = link->next;
    link->next->previous = link->previous;
    tocsin_list_init(link);
}

/* Puts all the items of `from` at the end of `to`. */
static inline void tocsin_list_move(tocsin_link *to, tocsin_link *from) {
    if (tocsin_list_is_empty(from))
        return;
    from->next->previous = to->previous;
    to->previous->next = from->next;
    from->previous->next = to;
    to->previous = from->previous;
    tocsin_list_init(from);
}

/* The item that holds `link`, or NULL when that is the head. */
static inline void *tocsin_list_item(const tocsin_link *head, tocsin_link *link, size_t offset_bytes) {
    return link == head ? NULL : (char *)link - offset_bytes;
}

#define TOCSIN_ITEM(type, member, head, link) ((type *)tocsin_list_item(head, link, offsetof(type, member)))
#define TOCSIN_FIRST(type, member, head) TOCSIN_ITEM(type, member, head, (head)->next)

/* The body may remove `item`, and no other. Items that it appends may or may not be visited. */
/* NOLINTBEGIN(bugprone-macro-parentheses): a declaration cannot be in parentheses */
#define TOCSIN_EACH(type, item, member, head)                                                                          \
    for (type *item = TOCSIN_FIRST(type, member, head), *item##_next = NULL;                                           \
         item && (item##_next = TOCSIN_ITEM(type, member, head, item->member.next), true); item = item##_next)
/* NOLINTEND(bugprone-macro-parentheses) */

#endif

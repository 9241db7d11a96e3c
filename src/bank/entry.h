/* One name of a bank: its definitions, and what the linker made of the one that holds. Banks share their entries. An
 * entry is written only during the link that creates it, and after that any thread may read or release it.
 *
 * What an entry points to belongs to its own pool, to the source of its definition, or to something that it looked up.
 * When any of those changes the next bank gets a new entry, so nothing that a bank can reach is freed before it is. */
#ifndef TOCSIN_BANK_ENTRY_H
#define TOCSIN_BANK_ENTRY_H

#include "bank/bank.h"
#include "bank/source.h"

/* A tocsin_element that can be defined by name, or else one of these, which a bank has one entry of and no definition
 * for. */
typedef uint32_t tocsin_kind;

enum {
    TOCSIN_KIND_DEFAULTS = TOCSIN_ELEMENT_COUNT, /* the style under all others */
    TOCSIN_KIND_PARAMETER_LIST,
    TOCSIN_KIND_LEVEL, /* the lists of rooms and portals */
    TOCSIN_KIND_MIX,   /* the lists of buses, ducks and snapshots */
    TOCSIN_KIND_COUNT,
};

/* The memory of some entries that were linked one after another. It is freed with the last of them. */
typedef struct tocsin_pool {
    TOCSIN_ATOMIC(size_t) references;
    tocsin_arena arena;
} tocsin_pool;

/* What a sound holds of a bus or a parameter. It passes from each entry to the next for as long as it is right, so that
 * a change to a bus's level or effects leaves the sounds on that bus as they are. */
typedef struct tocsin_handle {
    TOCSIN_ATOMIC(size_t) references;
    tocsin_context context;
    union {
        tocsin_bus bus;
        tocsin_parameter parameter;
    };
    char name[];
} tocsin_handle;

/* Something that linking an entry found or relied on. facts.h has the keys. */
typedef struct tocsin_fact {
    struct tocsin_fact *next;
    uint64_t key;
} tocsin_fact;

/* What linking takes, were nothing shared with other entries. */
typedef struct tocsin_cost {
    uint32_t steps, bytes;
} tocsin_cost;

/* Each count stops at UINT32_MAX, which is far past the limits. */
static inline tocsin_cost tocsin_cost_of(uint64_t steps, uint64_t bytes) {
    return (tocsin_cost){(uint32_t)TOCSIN_MIN(steps, UINT32_MAX), (uint32_t)TOCSIN_MIN(bytes, UINT32_MAX)};
}

static inline void tocsin_cost_add(tocsin_cost *total, tocsin_cost cost) {
    *total = tocsin_cost_of((uint64_t)total->steps + cost.steps, (uint64_t)total->bytes + cost.bytes);
}

typedef struct tocsin_definition {
    uint64_t order; /* rises through the sources, and through the definitions of each */
    const tocsin_node *node;
} tocsin_definition;

typedef enum tocsin_entry_state {
    TOCSIN_ENTRY_STALE,
    TOCSIN_ENTRY_LINKING,
    TOCSIN_ENTRY_LINKED,
    TOCSIN_ENTRY_SEALED,  /* its facts are filed, and it never changes again */
    TOCSIN_ENTRY_DROPPED, /* it was still stale when another source changed its name's definitions */
} tocsin_entry_state;

/* What one play of a group starts. */
typedef struct tocsin_group_extent {
    uint16_t files; /* at least 1 once measured, as the height is */
    uint8_t height;
    uint8_t reach; /* the height that it would have had if nothing had been cut */
} tocsin_group_extent;

/* A bank may have hundreds of thousands, so the fields are narrow. */
typedef struct tocsin_entry {
    const tocsin_node *node; /* the definition that holds: the last */
    void *linked;            /* a bus, channel, style, group, actor and so on; NULL if it failed */
    tocsin_group group;      /* here, since a class may name a group before the group is linked */
    union {
        const struct tocsin_entry *parent; /* the class of a group, or the parent of a class */
        tocsin_handle *handle;
        struct tocsin_level_layout *layout; /* of the level, which holds a reference to it; or NULL */
    };
    tocsin_fact *facts;
    tocsin_pool *pool; /* whose allocator made the entry too */
    uint64_t order;    /* of `node` */
    tocsin_cost cost;
    TOCSIN_ATOMIC(uint32_t) references;
    uint32_t hidden_count;
    tocsin_group_extent extent;
    bool is_being_measured;
    uint8_t kind, state;        /* a tocsin_kind and a tocsin_entry_state */
    uint8_t depth;              /* of the longest chain of its own kind that it needs, itself included */
    tocsin_definition hidden[]; /* the earlier definitions, in order */
} tocsin_entry;

static inline bool tocsin_kind_has_handle(tocsin_kind kind) {
    return kind == TOCSIN_ELEMENT_BUS || kind == TOCSIN_ELEMENT_PARAMETER;
}

/* Makes a stale entry with the definitions of `old`, and with `added` but without `removed`; all three may be NULL. It
 * takes the handle of `old` too. NULL with no memory. */
tocsin_entry *tocsin_entry_create(tocsin_pool *pool, tocsin_kind kind, const tocsin_entry *old,
                                  const tocsin_definition *added, const tocsin_definition *removed);
tocsin_entry *tocsin_entry_retain(tocsin_entry *entry);
void tocsin_entry_release(tocsin_entry *entry);

void tocsin_entry_advance(tocsin_entry *entry, tocsin_entry_state state);
/* For a stale entry, and a pool of the same allocator. */
void tocsin_entry_move(tocsin_entry *entry, tocsin_pool *pool);

/* From 0 up to and including `hidden_count`. */
static inline tocsin_definition tocsin_entry_definition(const tocsin_entry *entry, size_t index) {
    return index < entry->hidden_count ? entry->hidden[index] : (tocsin_definition){entry->order, entry->node};
}

/* Names are listed by where they were first defined. */
static inline uint64_t tocsin_entry_order(const tocsin_entry *entry) {
    return tocsin_entry_definition(entry, 0).order;
}

/* Gives the entry a new handle that is blank but for `name`; or none, for NULL. Returns it, or NULL with no memory. */
tocsin_handle *tocsin_entry_replace_handle(tocsin_entry *entry, const char *name);

/* NULL with no memory. */
tocsin_pool *tocsin_pool_create(const tocsin_context *context);
tocsin_pool *tocsin_pool_retain(tocsin_pool *pool);
void tocsin_pool_release(tocsin_pool *pool);

#endif

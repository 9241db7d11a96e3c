/* A recursive lock that costs the thread which mostly takes it no atomic read-modify-write and no fence.
 *
 * That thread is "favoured": it announces itself in a slot of its own with a plain store, and checks that it is still
 * favoured. Any other thread takes a mutex, withdraws the favour, makes every running thread pass a fence, and waits
 * for the slot to empty. From then on all take the mutex, until one of them has done so many times in a row. Where the
 * system has no such fence, no thread is ever favoured. */
#ifndef TOCSIN_BASE_BIASED_LOCK_H
#define TOCSIN_BASE_BIASED_LOCK_H

#include "base/atomic.h"
#include "base/thread.h"

/* How many different threads can be favoured in a lock's life. */
#define TOCSIN_LOCK_SLOTS 16
/* Enough turns at the mutex to outweigh the fence that will end the favour. */
#define TOCSIN_LOCK_TURNS_TO_FAVOUR 4096

/* A slot never passes to another thread, since its own may still be about to write to it. */
typedef struct tocsin_lock_slot {
    uintptr_t thread; /* 0 for none */
    TOCSIN_ATOMIC(uint32_t) depth;
} tocsin_lock_slot;

/* Must not move. */
typedef struct tocsin_biased_lock {
    TOCSIN_ATOMIC(tocsin_lock_slot *) latest;   /* of the last thread that was favoured; never NULL */
    TOCSIN_ATOMIC(tocsin_lock_slot *) favoured; /* the same, or NULL once that has been withdrawn */
    tocsin_lock_slot slots[TOCSIN_LOCK_SLOTS];

    tocsin_mutex mutex;
    TOCSIN_ATOMIC(uintptr_t) holder; /* of the mutex, which guards the rest */
    uint32_t depth;
    uintptr_t last_holder;
    uint32_t turns; /* that it has had in a row */
    bool may_favour;
} tocsin_biased_lock;

/* The calling thread is favoured first. */
void tocsin_biased_lock_init(tocsin_biased_lock *lock);
void tocsin_biased_lock_destroy(tocsin_biased_lock *lock);

void tocsin_biased_lock_take_mutex(tocsin_biased_lock *lock);
void tocsin_biased_lock_leave_mutex(tocsin_biased_lock *lock);

/* How many times the calling thread holds the lock by its slot. */
static inline uint32_t tocsin_lock_slot_depth(tocsin_lock_slot *slot) {
    return slot->thread == tocsin_thread_id() ? atomic_load_explicit(&slot->depth, memory_order_relaxed) : 0;
}

/* Takes the lock only if that needs no call, for a path so short that a stack frame would show. */
static inline bool tocsin_biased_lock_take_if_favoured(tocsin_biased_lock *lock) {
    tocsin_lock_slot *slot = TOCSIN_LOAD(&lock->latest);
    if (slot->thread != tocsin_thread_id())
        return false;
    const uint32_t depth = atomic_load_explicit(&slot->depth, memory_order_relaxed);
    atomic_store_explicit(&slot->depth, depth + 1, memory_order_relaxed);
    /* Only the compiler is held back here. Whoever withdraws the favour supplies the CPU's fence. */
    atomic_signal_fence(memory_order_seq_cst);
    if (TOCSIN_LOAD(&lock->favoured) == slot || depth)
        return true;
    TOCSIN_STORE(&slot->depth, 0);
    return false;
}

static inline void tocsin_biased_lock_take(tocsin_biased_lock *lock) {
    if (!tocsin_biased_lock_take_if_favoured(lock))
        tocsin_biased_lock_take_mutex(lock);
}

static inline void tocsin_biased_lock_leave(tocsin_biased_lock *lock) {
    tocsin_lock_slot *slot = TOCSIN_LOAD(&lock->latest);
    const uint32_t depth = tocsin_lock_slot_depth(slot);
    if (depth)
        TOCSIN_STORE(&slot->depth, depth - 1);
    else
        tocsin_biased_lock_leave_mutex(lock);
}

/* By the calling thread. */
static inline bool tocsin_biased_lock_is_held(tocsin_biased_lock *lock) {
    return tocsin_lock_slot_depth(TOCSIN_LOAD(&lock->latest)) || TOCSIN_LOAD(&lock->holder) == tocsin_thread_id();
}

#endif

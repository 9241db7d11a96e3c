#include "base/biased_lock.h"

#include <string.h>

enum {
    /* Most calls are over within the spins, and an update within the yields. */
    SPINS = 2000,
    YIELDS = 100,
    /* Far longer than any CPU keeps a store to itself. */
    SETTLING_MS = 20,
};

static void favour(tocsin_biased_lock *lock, uintptr_t thread) {
    for (tocsin_lock_slot *slot = lock->slots; lock->may_favour && slot < lock->slots + TOCSIN_LOCK_SLOTS; slot++) {
        if (!slot->thread)
            slot->thread = thread;
        if (slot->thread == thread) {
            TOCSIN_STORE(&lock->latest, slot);
            TOCSIN_STORE(&lock->favoured, slot);
            return;
        }
    }
}

void tocsin_biased_lock_init(tocsin_biased_lock *lock) {
    memset(lock, 0, sizeof *lock);
    tocsin_mutex_init(&lock->mutex);
    TOCSIN_STORE(&lock->latest, lock->slots);
    lock->may_favour = tocsin_prepare_fence_of_all();
    favour(lock, tocsin_thread_id());
}

void tocsin_biased_lock_destroy(tocsin_biased_lock *lock) {
    tocsin_mutex_destroy(&lock->mutex);
}

/* After the fence, either this thread sees the other's depth, or the other sees that it is no longer favoured. */
static void withdraw_favour(tocsin_biased_lock *lock, tocsin_lock_slot *slot) {
    TOCSIN_STORE(&lock->favoured, NULL);
    if (!tocsin_fence_all()) {
        /* A sandbox has closed since the lock was made. */
        lock->may_favour = false;
        tocsin_sleep_ms(SETTLING_MS);
    }
    for (uint64_t tries = 0; TOCSIN_LOAD(&slot->depth); tries++)
        if (tries >= SPINS)
            tocsin_sleep_ms(tries >= SPINS + YIELDS);
}

void tocsin_biased_lock_take_mutex(tocsin_biased_lock *lock) {
    const uintptr_t self = tocsin_thread_id();
    if (TOCSIN_LOAD(&lock->holder) != self) {
        tocsin_mutex_lock(&lock->mutex);
        tocsin_lock_slot *favoured = TOCSIN_LOAD(&lock->favoured);
        if (favoured)
            withdraw_favour(lock, favoured);
        TOCSIN_STORE(&lock->holder, self);
        lock->turns = lock->last_holder == self ? lock->turns + 1 : 1;
        lock->last_holder = self;
    }
    lock->depth++;
}

void tocsin_biased_lock_leave_mutex(tocsin_biased_lock *lock) {
    if (--lock->depth)
        return;
    if (lock->turns == TOCSIN_LOCK_TURNS_TO_FAVOUR)
        favour(lock, lock->last_holder);
    TOCSIN_STORE(&lock->holder, 0);
    tocsin_mutex_unlock(&lock->mutex);
}

/* The atomic operations that Tocsin uses. Loads acquire and stores release; the rest do both. */
#ifndef TOCSIN_BASE_ATOMIC_H
#define TOCSIN_BASE_ATOMIC_H

/* MSVC has this header from Visual Studio 17.5, under /experimental:c11atomics. */
#include <stdatomic.h>

#define TOCSIN_ATOMIC(type) _Atomic(type)
#define TOCSIN_LOAD(object) atomic_load_explicit(object, memory_order_acquire)
#define TOCSIN_STORE(object, value) atomic_store_explicit(object, value, memory_order_release)
/* These three return the value from before. */
#define TOCSIN_ADD(object, value) atomic_fetch_add_explicit(object, value, memory_order_acq_rel)
#define TOCSIN_SET_BITS(object, bits) atomic_fetch_or_explicit(object, bits, memory_order_acq_rel)
#define TOCSIN_EXCHANGE(object, value) atomic_exchange_explicit(object, value, memory_order_acq_rel)
/* Stores `value` if the object holds `*expected`; otherwise puts what it holds there, and is false. */
#define TOCSIN_REPLACE(object, expected, value)                                                                        \
    atomic_compare_exchange_strong_explicit(object, expected, value, memory_order_acq_rel, memory_order_acquire)

#endif

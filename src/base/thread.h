/* Threads, locks and the wall clock. */
#ifndef TOCSIN_BASE_THREAD_H
#define TOCSIN_BASE_THREAD_H

#include "tocsin/base.h"

/* Under RealtimeSanitizer, a lock, an allocation or a blocking call within such a function is a fault. */
#ifdef __has_feature
#if __has_feature(realtime_sanitizer)
#define TOCSIN_NONBLOCKING __attribute__((nonblocking))
#endif
#endif
#ifndef TOCSIN_NONBLOCKING
#define TOCSIN_NONBLOCKING
#endif

#ifdef _WIN32
/* SRWLOCK, CONDITION_VARIABLE and HANDLE are each one pointer, which spares every file <windows.h>. */
typedef struct tocsin_mutex {
    void *native;
} tocsin_mutex;
typedef struct tocsin_condition {
    void *native;
} tocsin_condition;
typedef void *tocsin_native_thread;
#define TOCSIN_MUTEX_INITIALIZER                                                                                       \
    { NULL }
#else
#include <pthread.h>
typedef struct tocsin_mutex {
    pthread_mutex_t native;
} tocsin_mutex;
typedef struct tocsin_condition {
    pthread_cond_t native;
} tocsin_condition;
typedef pthread_t tocsin_native_thread;
#define TOCSIN_MUTEX_INITIALIZER                                                                                       \
    { PTHREAD_MUTEX_INITIALIZER }
#endif

void tocsin_mutex_init(tocsin_mutex *mutex);
void tocsin_mutex_destroy(tocsin_mutex *mutex);
void tocsin_mutex_lock(tocsin_mutex *mutex);
void tocsin_mutex_unlock(tocsin_mutex *mutex);

void tocsin_condition_init(tocsin_condition *condition);
void tocsin_condition_destroy(tocsin_condition *condition);
/* May return early. */
void tocsin_condition_wait(tocsin_condition *condition, tocsin_mutex *mutex, uint32_t timeout_ms);
void tocsin_condition_wake_all(tocsin_condition *condition);

/* Must not move while its thread runs. */
typedef struct tocsin_thread {
    tocsin_native_thread native;
    void (*run)(void *argument);
    void *argument;
} tocsin_thread;

/* The stack to ask for, so that a thread has at least 1 MB to use, however much thread-local data the program has. */
size_t tocsin_thread_stack_bytes(void);

bool tocsin_thread_start(tocsin_thread *thread, void (*run)(void *argument), void *argument);
void tocsin_thread_join(tocsin_thread *thread);

/* A number, never 0, that no other running thread has. */
#if defined(__linux__) && (defined(__x86_64__) || defined(__aarch64__)) && (__GNUC__ >= 11 || __clang_major__ >= 14)
#define TOCSIN_HAS_THREAD_POINTER
static inline uintptr_t tocsin_thread_id(void) {
    return (uintptr_t)__builtin_thread_pointer();
}
#else
uintptr_t tocsin_thread_id(void);
#endif

/* Has every running thread of the process pass a memory fence, which takes a few microseconds. Each is false if the
 * system will not, and the first must have been true. */
bool tocsin_prepare_fence_of_all(void);
bool tocsin_fence_all(void);

/* Never goes back. */
double tocsin_wall_seconds(void);
void tocsin_sleep_ms(uint32_t ms);

#endif

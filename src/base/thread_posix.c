#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): for dl_iterate_phdr */

#include "base/thread.h"

#ifndef _WIN32

#include <time.h>

#ifdef __GLIBC__
#include <link.h>
#endif

/* Some versions of Android kill a program that makes this system call. */
#if defined(__linux__) && !defined(__ANDROID__)
#include <sys/syscall.h>
#include <unistd.h>
#endif

enum {
    NS_PER_MS = 1000000,
    NS_PER_SECOND = 1000000000,
    LEAST_STACK_BYTES = 1 << 20,
};

/* Setting the date must not stall the loader, but macOS times its waits by no other clock. */
#ifdef __APPLE__
#define WAIT_CLOCK CLOCK_REALTIME
#else
#define WAIT_CLOCK CLOCK_MONOTONIC
#endif

void tocsin_mutex_init(tocsin_mutex *mutex) {
    pthread_mutex_init(&mutex->native, NULL);
}

void tocsin_mutex_destroy(tocsin_mutex *mutex) {
    pthread_mutex_destroy(&mutex->native);
}

void tocsin_mutex_lock(tocsin_mutex *mutex) {
    pthread_mutex_lock(&mutex->native);
}

void tocsin_mutex_unlock(tocsin_mutex *mutex) {
    pthread_mutex_unlock(&mutex->native);
}

void tocsin_condition_init(tocsin_condition *condition) {
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
#ifndef __APPLE__
    pthread_condattr_setclock(&attributes, WAIT_CLOCK);
#endif
    pthread_cond_init(&condition->native, &attributes);
    pthread_condattr_destroy(&attributes);
}

void tocsin_condition_destroy(tocsin_condition *condition) {
    pthread_cond_destroy(&condition->native);
}

void tocsin_condition_wait(tocsin_condition *condition, tocsin_mutex *mutex, uint32_t timeout_ms) {
    struct timespec until;
    clock_gettime(WAIT_CLOCK, &until);
    const int64_t ns = until.tv_nsec + (int64_t)timeout_ms * NS_PER_MS;
    until.tv_sec += (time_t)(ns / NS_PER_SECOND);
    until.tv_nsec = (long)(ns % NS_PER_SECOND);
    pthread_cond_timedwait(&condition->native, &mutex->native, &until);
}

void tocsin_condition_wake_all(tocsin_condition *condition) {
    pthread_cond_broadcast(&condition->native);
}

#ifdef __GLIBC__
static int add_thread_local_bytes(struct dl_phdr_info *module, size_t info_bytes, void *sum) {
    (void)info_bytes;
    for (size_t i = 0; i < module->dlpi_phnum; i++)
        if (module->dlpi_phdr[i].p_type == PT_TLS)
            *(size_t *)sum += module->dlpi_phdr[i].p_memsz + module->dlpi_phdr[i].p_align;
    return 0;
}
#endif

size_t tocsin_thread_stack_bytes(void) {
    size_t bytes = 0;
    pthread_attr_t defaults;
    if (pthread_attr_init(&defaults) == 0) {
        pthread_attr_getstacksize(&defaults, &bytes);
        pthread_attr_destroy(&defaults);
    }
    bytes = bytes > LEAST_STACK_BYTES ? bytes : LEAST_STACK_BYTES;
#ifdef __GLIBC__
    /* glibc takes the thread-local data of the program and its libraries out of each thread's stack. */
    dl_iterate_phdr(add_thread_local_bytes, &bytes);
#endif
    return bytes;
}

static void *enter(void *argument) {
    const tocsin_thread *thread = argument;
    thread->run(thread->argument);
    return NULL;
}

bool tocsin_thread_start(tocsin_thread *thread, void (*run)(void *argument), void *argument) {
    thread->run = run;
    thread->argument = argument;
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0)
        return false;
    const bool started = pthread_attr_setstacksize(&attributes, tocsin_thread_stack_bytes()) == 0 &&
                         pthread_create(&thread->native, &attributes, enter, thread) == 0;
    pthread_attr_destroy(&attributes);
    return started;
}

void tocsin_thread_join(tocsin_thread *thread) {
    pthread_join(thread->native, NULL);
}

#ifndef TOCSIN_HAS_THREAD_POINTER
uintptr_t tocsin_thread_id(void) {
    static _Thread_local char mark;
    return (uintptr_t)&mark;
}
#endif

/* As in <linux/membarrier.h>, which not every toolchain has. */
enum {
    MEMBARRIER_PRIVATE_EXPEDITED = 1 << 3,
    MEMBARRIER_REGISTER_PRIVATE_EXPEDITED = 1 << 4,
};

static bool run_membarrier(int command) {
#if defined(SYS_membarrier) && !defined(__ANDROID__)
    return syscall(SYS_membarrier, command, 0, 0) == 0;
#else
    (void)command;
    return false;
#endif
}

bool tocsin_prepare_fence_of_all(void) {
    return run_membarrier(MEMBARRIER_REGISTER_PRIVATE_EXPEDITED);
}

bool tocsin_fence_all(void) {
    return run_membarrier(MEMBARRIER_PRIVATE_EXPEDITED);
}

double tocsin_wall_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / NS_PER_SECOND;
}

void tocsin_sleep_ms(uint32_t ms) {
    const struct timespec length = {.tv_sec = ms / 1000, .tv_nsec = (long)(ms % 1000) * NS_PER_MS};
    nanosleep(&length, NULL);
}

#endif

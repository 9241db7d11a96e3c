#include "base/thread.h"

#ifdef _WIN32

#include <process.h>
#include <windows.h>

void tocsin_mutex_init(tocsin_mutex *mutex) {
    InitializeSRWLock((PSRWLOCK)mutex);
}

void tocsin_mutex_destroy(tocsin_mutex *mutex) {
    (void)mutex;
}

void tocsin_mutex_lock(tocsin_mutex *mutex) {
    AcquireSRWLockExclusive((PSRWLOCK)mutex);
}

void tocsin_mutex_unlock(tocsin_mutex *mutex) {
    ReleaseSRWLockExclusive((PSRWLOCK)mutex);
}

void tocsin_condition_init(tocsin_condition *condition) {
    InitializeConditionVariable((PCONDITION_VARIABLE)condition);
}

void tocsin_condition_destroy(tocsin_condition *condition) {
    (void)condition;
}

void tocsin_condition_wait(tocsin_condition *condition, tocsin_mutex *mutex, uint32_t timeout_ms) {
    SleepConditionVariableSRW((PCONDITION_VARIABLE)condition, (PSRWLOCK)mutex, timeout_ms, 0);
}

void tocsin_condition_wake_all(tocsin_condition *condition) {
    WakeAllConditionVariable((PCONDITION_VARIABLE)condition);
}

static unsigned __stdcall enter(void *argument) {
    const tocsin_thread *thread = argument;
    thread->run(thread->argument);
    return 0;
}

/* Windows keeps thread-local data on the heap, and tocsin_thread_start leaves the size to the program, whose default
 * this is. */
size_t tocsin_thread_stack_bytes(void) {
    return (size_t)1 << 20;
}

bool tocsin_thread_start(tocsin_thread *thread, void (*run)(void *argument), void *argument) {
    thread->run = run;
    thread->argument = argument;
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): the C library returns the handle as a number */
    thread->native = (HANDLE)_beginthreadex(NULL, 0, enter, thread, 0, NULL);
    return thread->native != NULL;
}

void tocsin_thread_join(tocsin_thread *thread) {
    WaitForSingleObject(thread->native, INFINITE);
    CloseHandle(thread->native);
}

uintptr_t tocsin_thread_id(void) {
    return GetCurrentThreadId();
}

/* Many players run Windows games under Wine or Proton, where FlushProcessWriteBuffers may do nothing. */
bool tocsin_prepare_fence_of_all(void) {
    const HMODULE system = GetModuleHandleW(L"ntdll.dll");
    return system && !GetProcAddress(system, "wine_get_version");
}

bool tocsin_fence_all(void) {
    FlushProcessWriteBuffers();
    return true;
}

double tocsin_wall_seconds(void) {
    LARGE_INTEGER now, frequency;
    QueryPerformanceCounter(&now);
    QueryPerformanceFrequency(&frequency);
    return (double)now.QuadPart / (double)frequency.QuadPart;
}

void tocsin_sleep_ms(uint32_t ms) {
    Sleep(ms);
}

#endif

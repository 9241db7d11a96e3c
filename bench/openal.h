/* OpenAL Soft, loaded at run time so that two versions can take part in one run. */
#ifndef TOCSIN_BENCH_OPENAL_H
#define TOCSIN_BENCH_OPENAL_H

#include "bench.h"

#include <AL/al.h>
#include <AL/alc.h>
#include <AL/alext.h>

#define BENCH_OPENAL_FUNCTIONS(X)                                                                                      \
    X(LPALCLOOPBACKOPENDEVICESOFT, open_device, alcLoopbackOpenDeviceSOFT)                                             \
    X(LPALCRENDERSAMPLESSOFT, render, alcRenderSamplesSOFT)                                                            \
    X(LPALCCLOSEDEVICE, close_device, alcCloseDevice)                                                                  \
    X(LPALCCREATECONTEXT, create_context, alcCreateContext)                                                            \
    X(LPALCDESTROYCONTEXT, destroy_context, alcDestroyContext)                                                         \
    X(LPALCMAKECONTEXTCURRENT, make_current, alcMakeContextCurrent)                                                    \
    X(LPALCSUSPENDCONTEXT, suspend, alcSuspendContext)                                                                 \
    X(LPALCPROCESSCONTEXT, process, alcProcessContext)                                                                 \
    X(LPALCGETINTEGERV, get_device_integers, alcGetIntegerv)                                                           \
    X(LPALGETERROR, get_error, alGetError)                                                                             \
    X(LPALGETSTRING, get_string, alGetString)                                                                          \
    X(LPALGETPROCADDRESS, get_function, alGetProcAddress)                                                              \
    X(LPALGENBUFFERS, create_buffers, alGenBuffers)                                                                    \
    X(LPALDELETEBUFFERS, delete_buffers, alDeleteBuffers)                                                              \
    X(LPALBUFFERDATA, fill_buffer, alBufferData)                                                                       \
    X(LPALGENSOURCES, create_sources, alGenSources)                                                                    \
    X(LPALDELETESOURCES, delete_sources, alDeleteSources)                                                              \
    X(LPALSOURCEI, set_integer, alSourcei)                                                                             \
    X(LPALSOURCEF, set_float, alSourcef)                                                                               \
    X(LPALSOURCE3F, set_vector, alSource3f)                                                                            \
    X(LPALGETSOURCEI, get_integer, alGetSourcei)                                                                       \
    X(LPALSOURCEPLAY, play, alSourcePlay)                                                                              \
    X(LPALSOURCESTOP, stop, alSourceStop)

typedef struct bench_openal {
    char name[32]; /* "OpenAL Soft 1.25.2" */
    long minor_version;
    ALCdevice *device;
    ALCcontext *context;
#define BENCH_OPENAL_MEMBER(type, member, symbol) type member;
    BENCH_OPENAL_FUNCTIONS(BENCH_OPENAL_MEMBER)
#undef BENCH_OPENAL_MEMBER
} bench_openal;

typedef struct bench_openal_desc {
    uint32_t sources;
    int sends;
    bool hrtf;
} bench_openal_desc;

typedef enum bench_openal_library {
    BENCH_OPENAL_NAMED, /* by TOCSIN_OPENAL */
    BENCH_OPENAL_SYSTEM,
} bench_openal_library;

/* Opens a stereo float loopback device, with no limiter, and checks that it took the settings. False if there is no
 * such library. */
bool bench_openal_open(bench_openal_library which, const bench_openal_desc *desc, bench_openal *peer);
void bench_openal_close(bench_openal *peer);

#endif

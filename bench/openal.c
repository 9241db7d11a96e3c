#include "openal.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* ALC_SOFT_output_mode, which the headers of 1.19 lack. */
#define OUTPUT_MODE 0x19AC
#define STEREO_BASIC 0x19AE

static void expect(const bench_openal *peer, ALCenum setting, const char *name, ALCint wanted) {
    ALCint value = -1;
    peer->get_device_integers(peer->device, setting, 1, &value);
    BENCH_REQUIRE(value == wanted, "%s has %s at %d, not %d", peer->name, name, value, wanted);
}

static void open_device(const bench_openal_desc *desc, bench_openal *peer) {
    const ALCint attributes[][2] = {
        {ALC_FREQUENCY, BENCH_RATE_HZ},
        {ALC_FORMAT_CHANNELS_SOFT, ALC_STEREO_SOFT},
        {ALC_FORMAT_TYPE_SOFT, ALC_FLOAT_SOFT},
        {ALC_MONO_SOURCES, (ALCint)desc->sources},
        {ALC_MAX_AUXILIARY_SENDS, desc->sends},
        {ALC_OUTPUT_LIMITER_SOFT, ALC_FALSE},
        {ALC_HRTF_SOFT, desc->hrtf},
        {desc->hrtf ? 0 : OUTPUT_MODE, STEREO_BASIC},
        {0, 0},
    };
    peer->device = peer->open_device(NULL);
    peer->context = peer->device ? peer->create_context(peer->device, attributes[0]) : NULL;
    BENCH_REQUIRE(peer->context && peer->make_current(peer->context), "OpenAL has no loopback device");

    const char *version = strstr(peer->get_string(AL_VERSION), "ALSOFT 1.");
    BENCH_REQUIRE(version, "this OpenAL is not OpenAL Soft");
    snprintf(peer->name, sizeof peer->name, "OpenAL Soft %s", version + strlen("ALSOFT "));
    peer->minor_version = strtol(version + strlen("ALSOFT 1."), NULL, 10);

    expect(peer, ALC_FREQUENCY, "its rate", BENCH_RATE_HZ);
    expect(peer, ALC_MAX_AUXILIARY_SENDS, "its sends", desc->sends);
    expect(peer, ALC_OUTPUT_LIMITER_SOFT, "its limiter", ALC_FALSE);
    expect(peer, ALC_HRTF_SOFT, "HRTF", desc->hrtf);
    if (peer->minor_version >= 22 && !desc->hrtf)
        expect(peer, OUTPUT_MODE, "its output mode", STEREO_BASIC);
}

/* ISO C has no cast from an object's address to a function's. */
static void find(void *library, const char *symbol, void *function) {
    void *address = dlsym(library, symbol);
    BENCH_REQUIRE(address, "OpenAL lacks %s", symbol);
    memcpy(function, &address, sizeof address);
}

/* In a namespace of its own, where there is such a thing: it may need a newer C++ library than this process has. */
static void *open_apart(const char *path) {
#ifdef __GLIBC__
    static void *library;
    return library ? library : (library = dlmopen(LM_ID_NEWLM, path, RTLD_NOW));
#else
    return dlopen(path, RTLD_NOW | RTLD_LOCAL);
#endif
}

bool bench_openal_open(bench_openal_library which, const bench_openal_desc *desc, bench_openal *peer) {
    /* The system's goes first: once the other is loaded, it would answer to this name too. */
    void *installed = dlopen("libopenal.so.1", RTLD_NOW | RTLD_LOCAL);
    const char *path = getenv("TOCSIN_OPENAL");
    void *named = path ? open_apart(path) : NULL;
    BENCH_REQUIRE(named || !path, "TOCSIN_OPENAL: %s", dlerror());

    void *library = which == BENCH_OPENAL_NAMED ? named : installed == named ? NULL : installed;
    if (!library)
        return false;
#define FIND(type, member, symbol) find(library, #symbol, &peer->member);
    BENCH_OPENAL_FUNCTIONS(FIND)
    open_device(desc, peer);
    return true;
}

void bench_openal_close(bench_openal *peer) {
    BENCH_REQUIRE(peer->get_error() == AL_NO_ERROR, "%s refused a call", peer->name);
    peer->make_current(NULL);
    peer->destroy_context(peer->context);
    peer->close_device(peer->device);
}

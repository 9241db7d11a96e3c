#include "zita.h"

#include <cstring>
#include <sched.h>
#include <unistd.h>
#include <zita-convolver.h>

struct bench_zita {
    Convproc convolver;
    uint32_t block_frames;
};

bench_zita *bench_zita_open(const float *const *response, uint32_t frames, uint32_t block_frames, bool is_tuned) {
    bench_zita *zita = new bench_zita;
    Convproc &convolver = zita->convolver;
    zita->block_frames = block_frames;
    convolver.set_options(is_tuned ? Convproc::OPT_VECTOR_MODE | Convproc::OPT_FFTW_MEASURE : 0);
    int failed = convolver.configure(2, 2, frames, block_frames, block_frames, Convproc::MAXPART, 0);
    for (uint32_t side = 0; side < 2 && !failed; side++)
        failed = convolver.impdata_create(side, side, 1, const_cast<float *>(response[side]), 0, (int32_t)frames);
    if (failed || convolver.start_process(0, SCHED_OTHER)) {
        delete zita;
        return nullptr;
    }
    /* It does the work of a thread that has not yet started in the caller's. */
    usleep(100000);
    return zita;
}

void bench_zita_close(bench_zita *zita) {
    zita->convolver.stop_process();
    zita->convolver.cleanup();
    delete zita;
}

void bench_zita_run(bench_zita *zita, const float *const *in, float *const *out) {
    for (uint32_t side = 0; side < 2; side++)
        memcpy(zita->convolver.inpdata(side), in[side], zita->block_frames * sizeof(float));
    zita->convolver.process(true);
    for (uint32_t side = 0; side < 2; side++)
        memcpy(out[side], zita->convolver.outdata(side), zita->block_frames * sizeof(float));
}

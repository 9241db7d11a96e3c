#include "base/progress.h"

#include "base/memory.h"

tocsin_stage tocsin_stage_part(tocsin_stage stage, double from, double to) {
    return (tocsin_stage){stage.progress, stage.start + from * stage.length, (to - from) * stage.length};
}

bool tocsin_stage_reach(tocsin_stage stage, double fraction) {
    if (!stage.progress)
        return true;
    const uint32_t done = (uint32_t)((stage.start + TOCSIN_MIN(fraction, 1) * stage.length) * TOCSIN_PROGRESS_STEPS);
    if (done > TOCSIN_LOAD(&stage.progress->done))
        TOCSIN_STORE(&stage.progress->done, done);
    return !TOCSIN_LOAD(&stage.progress->is_cancelled);
}

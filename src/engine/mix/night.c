#include "engine/mix/night.h"

#include "engine/mix/mix.h"

void tocsin_night_settings(const tocsin_mix *mix, float settings[TOCSIN_COMPRESSOR_SETTINGS]) {
    const tocsin_mastering *written = mix->buses.by_index[0]->written->mastering;
    float night[TOCSIN_NIGHT_SETTINGS];
    for (size_t i = 0; i < TOCSIN_NIGHT_SETTINGS; i++)
        night[i] = tocsin_curves_apply(written->night_curves[i], written->night[i], tocsin_read_global_value, mix);
    /* Each dB over the threshold is turned down by 1 - 1 / ratio, and that is what the amount scales. */
    const float amount = night[TOCSIN_NIGHT_AMOUNT], ratio = night[TOCSIN_NIGHT_RATIO];
    settings[TOCSIN_COMPRESSOR_RATIO] = ratio / tocsin_blend(ratio, 1, amount);
    settings[TOCSIN_COMPRESSOR_MAKEUP] = night[TOCSIN_NIGHT_MAKEUP] * amount;
    settings[TOCSIN_COMPRESSOR_THRESHOLD] = night[TOCSIN_NIGHT_THRESHOLD];
    settings[TOCSIN_COMPRESSOR_ATTACK] = night[TOCSIN_NIGHT_ATTACK];
    settings[TOCSIN_COMPRESSOR_RELEASE] = night[TOCSIN_NIGHT_RELEASE];
    settings[TOCSIN_COMPRESSOR_KNEE] = night[TOCSIN_NIGHT_KNEE];
}

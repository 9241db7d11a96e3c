#include "engine/voices/readings.h"

#include "engine/mix/readings.h"
#include "engine/voices/controls.h"

static tocsin_controls controls_of(const tocsin_voices *voices, const tocsin_subject *subject) {
    const tocsin_voice_group *group = subject->group;
    if (!group)
        return subject->bus ? subject->bus->controls : *tocsin_emitter_controls(voices, subject->emitter);
    tocsin_controls controls = {.gain = tocsin_ramp_steady(group->gain), .pitch = tocsin_ramp_steady(group->pitch)};
    if (group->extra)
        controls = group->extra->controls;
    if (subject->layer_id) {
        const tocsin_ramp *gain =
            group->extra ? tocsin_named_ramp_find(&group->extra->layer_gains, subject->layer_id) : NULL;
        controls.gain = gain ? *gain : tocsin_ramp_steady(1);
    }
    return controls;
}

tocsin_target_status tocsin_voices_read_controls(const tocsin_voices *voices, const tocsin_subject *subject) {
    const tocsin_controls controls = controls_of(voices, subject);
    return (tocsin_target_status){.gain = tocsin_ramp_reading(&controls.gain, voices->time),
                                  .pitch = tocsin_ramp_reading(&controls.pitch, voices->time),
                                  .paused = controls.paused};
}

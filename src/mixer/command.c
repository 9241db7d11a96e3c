/* Takes the game's batches, and runs each command at its frame. */
#include "mixer/mixer.h"

static void run(tocsin_mixer *mixer, const tocsin_command *command);

static void run_scheduled(tocsin_mixer *mixer) {
    while (mixer->scheduled.first && mixer->scheduled.first->key <= mixer->frame) {
        tocsin_scheduled *scheduled = TOCSIN_HEAP_FIRST(tocsin_scheduled, by_frame, &mixer->scheduled);
        tocsin_heap_remove(&mixer->scheduled, &scheduled->by_frame);
        run(mixer, &scheduled->command);
        tocsin_scheduled *spent = TOCSIN_LOAD(&mixer->spent);
        do
            scheduled->next = spent;
        while (!TOCSIN_REPLACE(&mixer->spent, &spent, scheduled));
    }
}

static void run_on_voice(tocsin_mixer *mixer, const tocsin_command *command) {
    tocsin_voice *voice = command->on.voice;
    if (!tocsin_voice_is(voice, command->serial))
        return;
    /* First, since that is when it learns whether it has been heard. */
    tocsin_voice_disturb(mixer, voice);
    switch (command->kind) {
    case TOCSIN_COMMAND_GAIN:
        tocsin_voice_aim(mixer, voice, &voice->gains[command->slot], (float)command->value,
                         voice->heard ? TOCSIN_MAX(command->frames, mixer->declick_frames) : command->frames);
        break;
    case TOCSIN_COMMAND_PITCH:
        /* A jump in pitch does not click, and voices that are locked together must all take the same ramp. */
        tocsin_voice_aim(mixer, voice, &voice->pitches[command->slot], (float)command->value, command->frames);
        break;
    case TOCSIN_COMMAND_SILENCE:
        tocsin_voice_silence(mixer, voice, command->slot, command->value != 0, command->frames != 0);
        break;
    case TOCSIN_COMMAND_STOP:
        voice->stops_by_power = command->slot;
        tocsin_voice_stop(mixer, voice, command->frames);
        break;
    default:
        voice->stops_by_power = command->slot;
        tocsin_voice_stop_at(mixer, voice, command->value, command->frames);
        break;
    }
}

static void run(tocsin_mixer *mixer, const tocsin_command *command) {
    switch (command->kind) {
    case TOCSIN_COMMAND_RESUME:
        tocsin_voice_resume(mixer, command->on.resumption);
        break;
    case TOCSIN_COMMAND_GRID:
        mixer->grid_frame = command->frames;
        break;
    case TOCSIN_COMMAND_BUS_JUMP:
        tocsin_bus_jump(mixer, command->on.bus, command->slot, (float)command->value);
        break;
    case TOCSIN_COMMAND_BUS_GAIN:
        tocsin_ramp_aim(&command->on.bus->gains[command->slot], (float)command->value, mixer->frame,
                        tocsin_bus_is_heard(mixer, command->on.bus) ? TOCSIN_MAX(command->frames, mixer->declick_frames)
                                                                    : command->frames);
        break;
    case TOCSIN_COMMAND_BUS_CUTOFF:
        tocsin_bus_set_cutoff(mixer, command->on.bus, command->slot, (float)command->value, command->frames);
        break;
    case TOCSIN_COMMAND_SETTING:
        if (command->slot != TOCSIN_APPLY_SETTINGS)
            command->on.insert->settings[command->slot] = (float)command->value;
        else
            tocsin_effect_set(command->on.insert->effect, command->on.insert->settings);
        break;
    case TOCSIN_COMMAND_PRESENCE:
        tocsin_ramp_aim(command->value != 0 ? &command->on.insert->input : &command->on.insert->output,
                        (float)command->value, mixer->frame, mixer->frame ? command->frames : 0);
        break;
    case TOCSIN_COMMAND_GRAPH:
        tocsin_buses_rewire(mixer, command->on.graph);
        break;
    case TOCSIN_COMMAND_SCHEDULE:
        tocsin_heap_add(&mixer->scheduled, &command->on.scheduled->by_frame);
        break;
    default:
        run_on_voice(mixer, command);
        break;
    }
}

static void admit_all(tocsin_mixer *mixer, const tocsin_batch *batch) {
    for (size_t i = 0; i < batch->starts.count; i++) {
        const tocsin_voice_start *start = &batch->starts.items[i];
        tocsin_voice_admit(mixer, start, start->details ? &batch->details.items[start->details - 1] : NULL);
    }
}

/* The last block's samples have pushed the voices out of the cache. */
static void place_all(const tocsin_mixer *mixer, const tocsin_batch *batch) {
    enum {
        TURNS = 6
    };
    const tocsin_placement *placements = batch->placements.items;
    const size_t count = batch->placements.count;
    for (size_t i = 0; i < count; i++) {
        if (i + TURNS < count) {
            const tocsin_voice *later = placements[i + TURNS].voice;
            tocsin_voice_prefetch(later);
            tocsin_prefetch(&later->page);
            tocsin_prefetch(&later->start.serial);
            tocsin_prefetch(&later->start.panned);
        }
        const uint32_t indirect = placements[i].indirect;
        tocsin_voice_place(mixer, &placements[i], indirect ? &batch->indirects.items[indirect - 1] : NULL,
                           &batch->timebase);
    }
    for (size_t i = 0; i < batch->outlets.count; i++)
        tocsin_outlet_take_aim(mixer, &batch->outlets.items[i], &batch->timebase);
}

void tocsin_mixer_take_commands(tocsin_mixer *mixer) {
    run_scheduled(mixer);
    if (tocsin_mixer_is_priming(mixer))
        return;
    for (tocsin_batch *batch = TOCSIN_LOAD(&mixer->batch->next); batch; batch = TOCSIN_LOAD(&batch->next)) {
        int state = TOCSIN_BATCH_SENT;
        if (!TOCSIN_REPLACE(&batch->state, &state, TOCSIN_BATCH_TAKEN))
            break;
        admit_all(mixer, batch);
        for (size_t i = 0; i < batch->commands.count; i++)
            run(mixer, &batch->commands.items[i]);
        place_all(mixer, batch);
        run_scheduled(mixer);
        batch->frame = mixer->frame;
        mixer->batch = batch;
        TOCSIN_STORE(&mixer->batch_serial, batch->serial);
    }
}

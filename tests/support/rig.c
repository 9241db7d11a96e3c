#include "support/rig.h"

#include "tocsin/scene.h"

test_rig rig;

double rig_noise(int64_t frame) {
    uint64_t bits = ((uint64_t)frame + 1) * 0x9E3779B97F4A7C15U;
    bits = (bits ^ bits >> 31) * 0xBF58476D1CE4E5B9U;
    return ((double)(bits >> 50) - 8192) / 32768;
}

static double inverse(int64_t frame) {
    return -rig_noise(frame);
}

static double count(int64_t frame) {
    return (double)(frame + 1) / 32768;
}

static double tone(int64_t frame) {
    return RIG_LEVEL * sin(2 * PI * (double)frame / 48);
}

void rig_write(const char *name, uint32_t rate_hz, int64_t frames, double (*sample)(int64_t frame)) {
    int16_t *samples = calloc((size_t)frames + 1, sizeof *samples);
    for (int64_t i = 0; i < frames; i++)
        samples[i] = (int16_t)lround(sample(i) * 32768);
    write_wav(rig_folder(), name, rate_hz, 1, samples, (size_t)frames);
    free(samples);
}

static void write_level(const char *name, uint32_t channels, size_t frames, double left, double right) {
    static int16_t samples[96000];
    for (size_t i = 0; i < frames * channels; i++)
        samples[i] = (int16_t)((i % channels ? right : left) * 32768);
    write_wav(rig_folder(), name, 48000, channels, samples, frames);
}

const char *rig_folder(void) {
    static const char *folder;
    if (folder)
        return folder;
    folder = make_folder();
    write_level("level.wav", 1, 48000, RIG_LEVEL, 0);
    write_level("a.wav", 1, 4800, RIG_A, 0);
    write_level("b.wav", 1, 4800, RIG_B, 0);
    write_level("c.wav", 1, 4800, RIG_C, 0);
    write_level("silence.wav", 1, 48000, 0, 0);
    write_level("stereo.wav", 2, 48000, RIG_A, RIG_C);
    rig_write("count.wav", 48000, 24000, count);
    rig_write("tone.wav", 48000, 48000, tone);
    rig_write("noise.wav", 48000, 48000, rig_noise);
    rig_write("inverse.wav", 48000, 48000, inverse);
    return folder;
}

tocsin_engine_desc rig_defaults(void) {
    tocsin_engine_desc desc = tocsin_engine_defaults();
    desc.threads = false;
    return desc;
}

void rig_open(const char *xml) {
    rig_open_with(rig_defaults(), xml);
}

void rig_open_with(tocsin_engine_desc desc, const char *xml) {
    rig_open_recording(desc, xml, NULL);
}

void rig_open_recording(tocsin_engine_desc desc, const char *xml, const char *path) {
    rig_close();
    desc.context = watch(&rig.watched);
    assert_ok(path ? tocsin_create_recording(&desc, path, &rig.engine) : tocsin_create(&desc, &rig.engine));
    rig.channels = tocsin_get_channels(rig.engine);
    rig.block_frames = 512;
    rig.update_frames = desc.rate_hz / 60;
    rig_reload(xml);
}

void rig_reload(const char *xml) {
    write_text(rig_folder(), "audio.xml", text_of("<audio version='1'>%s</audio>", xml));
    if (tocsin_load(rig.engine, rig_folder()) != TOCSIN_OK)
        fail_msg("%s", rig.watched.text);
}

rig_state rig_save(void) {
    const void *data = NULL;
    size_t bytes = 0;
    assert_ok(tocsin_save_state(rig.engine, &data, &bytes));
    const rig_state saved = {malloc(bytes), bytes};
    assert_non_null(saved.data);
    memcpy(saved.data, data, bytes);
    return saved;
}

void rig_restore(rig_state saved) {
    const tocsin_result result = tocsin_restore_state(rig.engine, saved.data, saved.bytes);
    free(saved.data);
    assert_ok(result);
}

void rig_close(void) {
    if (!rig.engine)
        return;
    tocsin_destroy(rig.engine);
    for (size_t i = 0; i < rig.event_count; i++) {
        free((void *)rig.events[i].group);
        free((void *)rig.events[i].file);
        free((void *)rig.events[i].text);
        free((void *)rig.events[i].speaker);
    }
    free(rig.events);
    free(rig.samples);
    rig.engine = NULL;
    rig.events = NULL;
    rig.samples = NULL;
    rig.event_count = 0;
    rig.first_frame = rig.frame = 0;
    assert_string_equal(rig.watched.text, "");
    assert_int_equal(rig.watched.live_blocks, 0);
}

void rig_expect(const char *part) {
    assert_contains(rig.watched.text, part);
    rig.watched.text[0] = '\0';
    rig.watched.errors = rig.watched.warnings = 0;
}

int rig_teardown(void **state) {
    (void)state;
    rig_close();
    return 0;
}

tocsin_sound rig_play(rig_call call) {
    tocsin_play_desc desc = tocsin_play_defaults();
    desc.emitter = call.emitter;
    desc.position = call.position;
    desc.gain = call.gain != 0 ? call.gain : 1;
    desc.pitch = call.pitch != 0 ? call.pitch : 1;
    desc.frame = call.frame ? call.frame : TOCSIN_NOW;
    desc.offset_seconds = call.offset_seconds;
    desc.conditions = call.conditions;
    desc.properties = call.properties;
    return tocsin_play(rig.engine, call.name, &desc);
}

static void *resized(void *memory, size_t bytes) {
    void *grown = realloc(memory, bytes + 1);
    if (!grown)
        abort();
    return grown;
}

void rig_update(void) {
    tocsin_update(rig.engine);
    size_t count = 0;
    const tocsin_event *events = tocsin_get_events(rig.engine, &count);
    if (count)
        rig.events = resized(rig.events, (rig.event_count + count) * sizeof *events);
    for (size_t i = 0; i < count; i++) {
        tocsin_event *kept = &rig.events[rig.event_count++];
        *kept = events[i];
        kept->group = strdup(kept->group);
        kept->file = strdup(kept->file);
        kept->text = strdup(kept->text);
        kept->speaker = strdup(kept->speaker);
    }
}

static int64_t least(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static void render(int64_t until, bool keeps) {
    for (int64_t frames = 0; rig.frame < until; rig.frame += frames) {
        frames = least(until - rig.frame, rig.block_frames);
        tocsin_render(rig.engine, rig.samples + (keeps ? rig.frame - rig.first_frame : 0) * rig.channels,
                      (size_t)frames);
    }
}

void rig_render(int64_t frame) {
    rig.samples = resized(rig.samples, (size_t)(frame - rig.first_frame) * rig.channels * sizeof *rig.samples);
    render(frame, true);
}

static void run(int64_t frame, bool keeps) {
    const int64_t held_frames = keeps ? frame - rig.first_frame : rig.block_frames;
    assert_true(frame >= rig.frame);
    rig.samples = resized(rig.samples, (size_t)held_frames * rig.channels * sizeof *rig.samples);
    rig_update();
    while (rig.frame < frame) {
        render(least(rig.frame + rig.update_frames, frame), keeps);
        rig_update();
    }
}

void rig_run(int64_t frame) {
    run(frame, true);
}

void rig_skip(int64_t frame) {
    run(frame, false);
    rig.first_frame = frame;
}

double rig_sample(int64_t frame, uint32_t channel) {
    if (frame < rig.first_frame || frame >= rig.frame || channel >= rig.channels)
        fail_msg("frame %lld was not recorded", (long long)frame);
    return rig.samples[(frame - rig.first_frame) * rig.channels + channel];
}

double rig_peak(int64_t first, int64_t end) {
    double peak = 0;
    for (int64_t frame = first; frame < end; frame++)
        peak = isfinite(rig_left(frame)) ? fmax(peak, fabs(rig_left(frame))) : INFINITY;
    return peak;
}

double rig_step(int64_t first, int64_t end) {
    double step = 0;
    for (int64_t frame = first + 1; frame < end; frame++)
        step = fmax(step, fabs(rig_left(frame) - rig_left(frame - 1)));
    return step;
}

double rig_frequency_hz(int64_t first, int64_t end) {
    double first_crossing = 0, last_crossing = 0;
    int crossings = 0;
    for (int64_t frame = first + 1; frame < end; frame++) {
        const double before = rig_left(frame - 1), after = rig_left(frame);
        if (before >= 0 || after < 0)
            continue;
        last_crossing = (double)frame - after / (after - before);
        first_crossing = crossings++ ? first_crossing : last_crossing;
    }
    assert_true(crossings > 1);
    return (crossings - 1) * (double)tocsin_get_desc(rig.engine)->rate_hz / (last_crossing - first_crossing);
}

void rig_check_level(int64_t first, int64_t end, double level, const char *file, int line) {
    for (int64_t frame = first; frame < end; frame++)
        if (!(fabs(rig_left(frame) - level) <= 1e-6))
            check_near(rig_left(frame), level, 1e-6, text_of("frame %lld", (long long)frame), file, line);
}

float *rig_take(void) {
    float *samples = rig.samples;
    rig.samples = NULL;
    rig_close();
    return samples;
}

void rig_check_same(float *other, double tolerance, const char *file, int line) {
    for (int64_t i = 0; i < (rig.frame - rig.first_frame) * rig.channels; i++)
        if (!(fabsf(rig.samples[i] - other[i]) <= tolerance))
            check_near(rig.samples[i], other[i], tolerance,
                       text_of("frame %lld", (long long)rig.first_frame + i / rig.channels), file, line);
    free(other);
}

size_t rig_events(tocsin_event_kind kind) {
    size_t found = 0;
    for (size_t i = 0; i < rig.event_count; i++)
        found += rig.events[i].kind == kind;
    return found;
}

size_t rig_drops(tocsin_reason reason) {
    size_t found = 0;
    for (size_t i = 0; i < rig.event_count; i++)
        found += rig.events[i].kind == TOCSIN_EVENT_DROP && rig.events[i].reason == reason;
    return found;
}

const tocsin_event *rig_event(tocsin_event_kind kind, size_t index) {
    for (size_t i = 0, seen = 0; i < rig.event_count; i++)
        if (rig.events[i].kind == kind && seen++ == index)
            return &rig.events[i];
    fail_msg("there is no \"%s\" event number %u", tocsin_event_name(kind), (unsigned)index);
    abort();
}

const tocsin_event *rig_event_after_end(void) {
    for (size_t i = 0; i < rig.event_count; i++) {
        const tocsin_event *end = &rig.events[i];
        for (size_t k = 0; end->kind == TOCSIN_EVENT_END && k < rig.event_count; k++)
            if (rig.events[k].sound.id == end->sound.id && (k > i || rig.events[k].frame > end->frame))
                return &rig.events[k];
    }
    return NULL;
}

const char *rig_started(void) {
    static char letters[4096];
    size_t length = 0;
    for (size_t i = 0; i < rig.event_count && length < sizeof letters - 1; i++)
        if (rig.events[i].kind == TOCSIN_EVENT_START)
            letters[length++] = rig.events[i].file[0];
    letters[length] = '\0';
    return letters;
}

#include "pin.h"

#include "support/support.h"

#define FLOOR_DB (-90.0)
#define TOLERANCE_DB 0.025
#define EMPTY_HASH 0xCBF29CE484222325U

static void add(pin *made, const char *text) {
    const size_t length = strlen(text);
    assert_true(made->length + length < sizeof made->text);
    memcpy(made->text + made->length, text, length + 1);
    made->length += length;
}

static void add_handle(pin *made, const char *name, uint64_t *seen, uint64_t id) {
    if (!id)
        return;
    unsigned index = 0;
    while (seen[index] && seen[index] != id)
        assert_true(++index < COUNT(made->sounds));
    seen[index] = id;
    add(made, text_of(" %s=%u", name, index + 1));
}

static void add_text(pin *made, const char *name, const char *text) {
    if (*text)
        add(made, text_of(" %s=\"%s\"", name, text));
}

/* Rounded, so that the last bits do not count, and never as -0. */
static void add_number(pin *made, const char *name, double number) {
    if (round(number * 1000) != 0)
        add(made, text_of(" %s=%.10g", name, round(number * 1000) / 1000));
}

void pin_add_event(pin *made, const tocsin_event *event) {
    add(made, text_of("event %6lld %s %s", (long long)event->frame, tocsin_event_name(event->kind), event->group));
    add_handle(made, "sound", made->sounds, event->sound.id);
    add_handle(made, "emitter", made->emitters, event->emitter.id);
    if (event->reason != TOCSIN_REASON_NONE)
        add(made, text_of(" reason=%s", tocsin_reason_name(event->reason)));
    add_text(made, "file", event->file);
    add_text(made, "text", event->text);
    add_text(made, "speaker", event->speaker);
    add_number(made, "gain", event->gain);
    add_number(made, "pitch", event->pitch);
    add_number(made, "cue", event->cue_id);
    add_number(made, "pass", (double)event->pass);
    add_number(made, "frames", (double)event->frames);
    add_number(made, "x", event->direction.x);
    add_number(made, "y", event->direction.y);
    add_number(made, "z", event->direction.z);
    add(made, "\n");
}

/* FNV-1a, over the bytes of a double. -0 is the same silence as 0. */
static uint64_t hash_number(uint64_t hash, double number) {
    uint64_t bits = 0;
    if (number != 0)
        memcpy(&bits, &number, sizeof bits);
    for (int shift = 0; shift < 64; shift += 8)
        hash = (hash ^ (bits >> shift & 0xFF)) * 0x100000001B3U;
    return hash;
}

static double rms_db(const float *samples, size_t frames, uint32_t stride) {
    double sum = 0;
    for (size_t i = 0; i < frames; i++)
        sum += (double)samples[i * stride] * samples[i * stride];
    assert_true(isfinite(sum));
    return sum > 0 ? fmax(10 * log10(sum / (double)frames), FLOOR_DB) : FLOOR_DB;
}

void pin_add_samples(pin *made, const float *samples, size_t frames, uint32_t channels, uint32_t rate_hz) {
    const size_t window = rate_hz / 10;
    for (size_t first = 0; first < frames; first += window) {
        const size_t count = frames - first < window ? frames - first : window;
        add(made, text_of("level %4.1f", (double)first / rate_hz));
        for (uint32_t channel = 0; channel < channels; channel++)
            add(made, text_of(" %6.2f", rms_db(samples + first * channels + channel, count, channels)));
        add(made, "\n");
    }
    uint64_t hash = EMPTY_HASH;
    for (size_t i = 0; i < frames * channels; i++)
        hash = hash_number(hash, samples[i]);
    add(made, text_of("frames %llu\nhash %016llx\n", (unsigned long long)frames, (unsigned long long)hash));
}

/* Returns the next line that starts with `kind`, as text_of does, and moves `*rest` past it. "" if there is none. */
static const char *next_line(const char **rest, const char *kind) {
    while (**rest) {
        const char *line = *rest;
        const size_t length = strcspn(line, "\r\n");
        *rest += length + strspn(line + length, "\r\n");
        if (strncmp(line, kind, strlen(kind)) == 0)
            return text_of("%.*s", (int)length, line);
    }
    return "";
}

static void print_difference(const char *what, const char *expected, const char *got) {
    print_error("%s\n  pinned: %s\n  now:    %s\n", what, *expected ? expected : "nothing", *got ? got : "nothing");
}

static bool same_lines(const char *expected, const char *got, const char *kind) {
    for (;;) {
        const char *expected_line = next_line(&expected, kind), *got_line = next_line(&got, kind);
        if (strcmp(expected_line, got_line) != 0) {
            print_difference(text_of("The first \"%s\" line that differs:", kind), expected_line, got_line);
            return false;
        }
        if (!*got_line)
            return true;
    }
}

/* The greatest difference between the numbers of two lines; infinite if one has more of them. */
static double level_difference_db(const char *line, const char *other_line) {
    const char *at = line + strcspn(line, " "), *other_at = other_line + strcspn(other_line, " ");
    double most = 0;
    while (*at && *other_at) {
        char *end = NULL, *other_end = NULL;
        most = fmax(most, fabs(strtod(at, &end) - strtod(other_at, &other_end)));
        if (end == at || other_end == other_at)
            break;
        at = end;
        other_at = other_end;
    }
    return *at || *other_at ? INFINITY : most;
}

static bool same_levels(const char *expected, const char *got) {
    unsigned differing = 0;
    double worst_db = 0, worst_seconds = 0;
    for (unsigned tenth = 0; *expected || *got; tenth++) {
        const char *expected_line = next_line(&expected, "level"), *got_line = next_line(&got, "level");
        const double difference_db = level_difference_db(expected_line, got_line);
        if (difference_db > TOLERANCE_DB && !differing++)
            print_difference("The first \"level\" line that differs:", expected_line, got_line);
        if (difference_db > worst_db) {
            worst_db = difference_db;
            worst_seconds = tenth / 10.0;
        }
    }
    if (differing)
        print_error("  %u differ in all; the worst by %.2f dB, at %.1f s\n", differing, worst_db, worst_seconds);
    return !differing;
}

bool pin_matches(const pin *made, const char *expected, bool compares_hash) {
    const bool events = same_lines(expected, made->text, "event");
    const bool levels = same_levels(expected, made->text);
    const bool length = same_lines(expected, made->text, "frames");
    const bool hash = !compares_hash || same_lines(expected, made->text, "hash");
    return events && levels && length && hash;
}

/* Two good libraries seldom differ, so it takes many to tell them apart. */
const char *pin_maths_library(void) {
    uint64_t hash = EMPTY_HASH;
    for (int i = 1; i < 50000; i++) {
        const double x = i / 50000.0;
        const float y = (float)x;
        const double doubles[] = {sin(40 * x),    cos(40 * x),  exp(-12 * x),   exp2(8 * x - 4),
                                  log10(100 * x), log2(16 * x), pow(10, -4 * x)};
        const float floats[] = {cosf(7 * y),    tanf(1.5F * y),  acosf(2 * y - 1), atan2f(y - 0.5F, 0.3F),
                                expf(-12 * y),  logf(20000 * y), log10f(4 * y),    powf(10, -4 * y),
                                hypotf(y, 0.3F)};
        for (size_t k = 0; k < COUNT(doubles); k++)
            hash = hash_number(hash, doubles[k]);
        for (size_t k = 0; k < COUNT(floats); k++)
            hash = hash_number(hash, floats[k]);
    }
    return text_of("%016llx\n", (unsigned long long)hash);
}

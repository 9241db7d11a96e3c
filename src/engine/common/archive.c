#include "engine/common/archive.h"

#include "base/bits.h"
#include "engine/common/checks.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

#define MAGIC "TocsinQS"
#define MOST_DOUBLE 1e12
#define MOST_AGE (1U << 30)

/* The header's fields are little-endian. */
enum {
    MAGIC_BYTES = 8,
    VERSION_AT = 8,
    LENGTH_AT = 12,
    RATE_AT = 16,
    AGE_AT = 20,
    HEADER_BYTES = 24,
    WORD_BYTES = 8, /* also of the checksum, which lets a reader load a word at any bit */
    MOST_NAMED_RAMPS = 1 << 16,
};

/* ---- Bits ---- */

/* Spelt out, so that compilers make one load or store of each. */
static inline uint32_t load_half(const uint8_t *at) {
    return (uint32_t)at[0] | (uint32_t)at[1] << 8 | (uint32_t)at[2] << 16 | (uint32_t)at[3] << 24;
}

static inline uint64_t load_word(const uint8_t *at) {
    return load_half(at) | (uint64_t)load_half(at + 4) << 32;
}

static inline void store_half(uint8_t *at, uint32_t value) {
    at[0] = (uint8_t)value;
    at[1] = (uint8_t)(value >> 8);
    at[2] = (uint8_t)(value >> 16);
    at[3] = (uint8_t)(value >> 24);
}

static bool make_room(tocsin_archive *archive, size_t bytes) {
    return tocsin_archive_note_memory(archive, !archive->lacks_memory && TOCSIN_RESERVE(archive->context, *archive->out,
                                                                                        archive->out->count + bytes));
}

static TOCSIN_RARE void write_half(tocsin_archive *archive) {
    if (make_room(archive, 4)) {
        store_half(archive->out->items + archive->out->count, (uint32_t)archive->unwritten_bits);
        archive->out->count += 4;
    }
    archive->unwritten_bits >>= 32;
    archive->unwritten_count -= 32;
}

/* `count` is at most 32, and `value` has no more bits than that. */
static inline uint32_t transfer(tocsin_archive *archive, uint32_t value, uint32_t count) {
    if (tocsin_archive_is_writing(archive)) {
        archive->unwritten_bits |= (uint64_t)value << archive->unwritten_count;
        archive->unwritten_count += count;
        if (archive->unwritten_count >= 32)
            write_half(archive);
        return value;
    }
    const size_t bit = archive->next_bit;
    archive->is_damaged |= bit + count > archive->end_bit;
    if (archive->is_damaged)
        return 0;
    archive->next_bit += count;
    return (uint32_t)(load_word(archive->in + bit / 8) >> bit % 8 & ((1ULL << count) - 1));
}

static inline uint64_t transfer_long(tocsin_archive *archive, uint64_t value, uint32_t count) {
    const uint64_t low = transfer(archive, (uint32_t)value, TOCSIN_MIN(count, 32));
    return count > 32 ? low | (uint64_t)transfer(archive, (uint32_t)(value >> 32), count - 32) << 32 : low;
}

/* For a value that is not 0: where its top bit is, and then the bits under that. */
static uint64_t transfer_size(tocsin_archive *archive, uint64_t value) {
    uint32_t top = 0;
    for (uint32_t step = 32; step && tocsin_archive_is_writing(archive); step /= 2)
        top += value >> top >> step ? step : 0;
    top = transfer(archive, top, 6);
    return 1ULL << top | transfer_long(archive, value & ((1ULL << top) - 1), top);
}

/* ---- The whole ---- */

/* Each step can be undone, so no change to a single word leaves the sum as it was. */
static uint64_t checksum(const uint8_t *data, size_t bytes) {
    uint64_t sum = bytes;
    for (size_t at = 0; at < bytes; at += WORD_BYTES) {
        sum = (sum ^ load_word(data + at)) * 0x9E3779B97F4A7C15U;
        sum ^= sum >> 29;
    }
    return sum;
}

static void begin(tocsin_archive *archive, const tocsin_context *context, tocsin_archive_mode mode,
                  const tocsin_time *time) {
    *archive = (tocsin_archive){.context = context,
                                .mode = mode,
                                .version = TOCSIN_STATE_VERSION,
                                .now = time->now,
                                .time_scale = 1,
                                .rate_hz = time->rate_hz};
}

void tocsin_archive_begin_writing(tocsin_archive *archive, const tocsin_context *context, const tocsin_time *time,
                                  uint32_t serial, tocsin_bytes *out) {
    begin(archive, context, TOCSIN_ARCHIVE_WRITING, time);
    archive->serial = serial;
    archive->out = out;
    out->count = 0;
    if (make_room(archive, HEADER_BYTES))
        out->count = HEADER_BYTES;
}

void tocsin_archive_seal(uint8_t *state, size_t bytes) {
    store_half(state + LENGTH_AT, (uint32_t)bytes);
    const uint64_t sum = checksum(state, bytes - WORD_BYTES);
    store_half(state + bytes - WORD_BYTES, (uint32_t)sum);
    store_half(state + bytes - WORD_BYTES + 4, (uint32_t)(sum >> 32));
}

tocsin_result tocsin_archive_finish_writing(tocsin_archive *archive) {
    tocsin_bytes *out = archive->out;
    while (!archive->lacks_memory && (archive->unwritten_count || out->count % WORD_BYTES))
        transfer(archive, 0, 32 - archive->unwritten_count);
    if (!make_room(archive, WORD_BYTES))
        return tocsin_fail_memory(archive->context);
    if (out->count + WORD_BYTES > TOCSIN_MOST_STATE_BYTES)
        return tocsin_fail(archive->context, TOCSIN_ERROR_LIMIT, TOCSIN_NOWHERE, "a saved state is at most %zu MB",
                           TOCSIN_MOST_STATE_BYTES >> 20);
    memcpy(out->items, MAGIC, MAGIC_BYTES); /* NOLINT(bugprone-not-null-terminated-result) */
    store_half(out->items + VERSION_AT, archive->version);
    store_half(out->items + RATE_AT, archive->rate_hz);
    store_half(out->items + AGE_AT, archive->greatest_age);
    out->count += WORD_BYTES;
    tocsin_archive_seal(out->items, out->count);
    return TOCSIN_OK;
}

static tocsin_result refuse(const tocsin_archive *archive, const char *why) {
    return tocsin_fail(archive->context, TOCSIN_ERROR_DATA, TOCSIN_NOWHERE, "the state is not restored: %s", why);
}

tocsin_result tocsin_archive_begin_checking(tocsin_archive *archive, const tocsin_context *context,
                                            const tocsin_time *time, uint32_t serial, const void *data, size_t bytes) {
    begin(archive, context, TOCSIN_ARCHIVE_CHECKING, time);
    const uint8_t *in = archive->in = data;
    if (!in || bytes < HEADER_BYTES || memcmp(in, MAGIC, MAGIC_BYTES) != 0)
        return refuse(archive, "these bytes did not come from tocsin_save_state");
    const size_t length = load_half(in + LENGTH_AT);
    if (length > bytes)
        return refuse(archive, "it is cut short");
    if (length < HEADER_BYTES + WORD_BYTES || length % WORD_BYTES || length > TOCSIN_MOST_STATE_BYTES ||
        checksum(in, length - WORD_BYTES) != load_word(in + length - WORD_BYTES))
        return refuse(archive, "it is damaged");
    archive->version = load_half(in + VERSION_AT);
    if (archive->version > TOCSIN_STATE_VERSION)
        return tocsin_fail(context, TOCSIN_ERROR_UNSUPPORTED, TOCSIN_NOWHERE,
                           "the state is not restored: it has version %lu, and this Tocsin reads up to %d",
                           (unsigned long)archive->version, TOCSIN_STATE_VERSION);
    const uint32_t rate_hz = load_half(in + RATE_AT), age = archive->greatest_age = load_half(in + AGE_AT);
    if (!archive->version || rate_hz < 8000 || rate_hz > 192000 || age > MOST_AGE)
        return refuse(archive, "it is damaged");
    archive->time_scale = (double)time->rate_hz / rate_hz;
    /* No serial may come out as 0, which stands for none. */
    archive->serial = (serial < UINT32_MAX - age ? serial : 0) + age;
    archive->next_bit = (size_t)HEADER_BYTES * 8;
    archive->end_bit = (length - WORD_BYTES) * 8;
    return TOCSIN_OK;
}

tocsin_result tocsin_archive_finish_checking(const tocsin_archive *archive) {
    if (archive->lacks_memory)
        return tocsin_fail_memory(archive->context);
    if (archive->is_damaged || archive->end_bit - archive->next_bit >= (size_t)WORD_BYTES * 8)
        return refuse(archive, "it is damaged");
    return TOCSIN_OK;
}

void tocsin_archive_begin_applying(tocsin_archive *archive, const tocsin_time *time) {
    archive->mode = TOCSIN_ARCHIVE_APPLYING;
    archive->now = time->now;
    archive->next_bit = (size_t)HEADER_BYTES * 8;
    archive->texts.count = 0;
}

void tocsin_archive_free(tocsin_archive *archive) {
    tocsin_map_free(archive->context, &archive->text_numbers);
    TOCSIN_ARRAY_FREE(archive->context, archive->texts);
}

/* ---- Whole numbers ---- */

bool tocsin_archive_flag(tocsin_archive *archive, bool value) {
    return transfer(archive, value, 1);
}

uint64_t tocsin_archive_whole(tocsin_archive *archive, uint64_t value, uint64_t most) {
    value = TOCSIN_MIN(value, most);
    if (!transfer(archive, value != 0, 1))
        return 0;
    value = transfer_size(archive, value);
    tocsin_archive_require(archive, value <= most);
    return value <= most ? value : 0;
}

void tocsin_archive_bool(tocsin_archive *archive, bool *value) {
    *value = transfer(archive, *value, 1);
}

/* A value that a writer had to keep to its range stays as it was in the engine. */
#define SET(archive, place, value) (*(place) = tocsin_archive_is_writing(archive) ? *(place) : (value))

void tocsin_archive_u8(tocsin_archive *archive, uint8_t *value, uint32_t most) {
    const uint8_t read = (uint8_t)tocsin_archive_whole(archive, *value, most);
    SET(archive, value, read);
}

void tocsin_archive_u32(tocsin_archive *archive, uint32_t *value, uint32_t most) {
    const uint32_t read = (uint32_t)tocsin_archive_whole(archive, *value, most);
    SET(archive, value, read);
}

void tocsin_archive_u64(tocsin_archive *archive, uint64_t *value) {
    *value = tocsin_archive_whole(archive, *value, UINT64_MAX);
}

void tocsin_archive_count(tocsin_archive *archive, int64_t *value) {
    const int64_t read = (int64_t)tocsin_archive_whole(archive, (uint64_t)TOCSIN_MAX(*value, 0), TOCSIN_LAST_FRAME);
    SET(archive, value, read);
}

void tocsin_archive_handle(tocsin_archive *archive, uint64_t *id) {
    const uint64_t generation = tocsin_archive_whole(archive, *id >> 32, UINT32_MAX);
    *id = generation << 32 | tocsin_archive_whole(archive, (uint32_t)*id, UINT32_MAX);
}

void tocsin_archive_serial(tocsin_archive *archive, uint32_t *serial) {
    const bool is_writing = tocsin_archive_is_writing(archive);
    const uint32_t age = (uint32_t)tocsin_archive_whole(archive, *serial ? archive->serial - *serial + 1 : 0,
                                                        is_writing ? MOST_AGE : archive->greatest_age);
    archive->greatest_age = TOCSIN_MAX(archive->greatest_age, age);
    SET(archive, serial, age ? archive->serial - age + 1 : 0);
}

/* ---- Texts ---- */

static void write_text(tocsin_archive *archive, const char *text) {
    const void *number = tocsin_map_get_id(&archive->text_numbers, (uintptr_t)text);
    if (transfer(archive, number != NULL, 1)) {
        tocsin_archive_whole(archive, (uintptr_t)number - 1, SIZE_MAX);
        return;
    }
    number = (const void *)(uintptr_t)(archive->text_numbers.count + 1); /* NOLINT(performance-no-int-to-ptr) */
    tocsin_archive_note_memory(archive,
                               tocsin_map_put_id(archive->context, &archive->text_numbers, (uintptr_t)text, number));
    /* On a whole byte and with its NUL, so that a reader need not copy it. */
    transfer(archive, 0, (8 - archive->unwritten_count % 8) % 8);
    do
        transfer(archive, (uint8_t)*text, 8);
    while (*text++);
}

static const char *read_text(tocsin_archive *archive) {
    if (transfer(archive, 0, 1)) {
        const uint64_t index = tocsin_archive_whole(archive, 0, SIZE_MAX);
        tocsin_archive_require(archive, index < archive->texts.count);
        return index < archive->texts.count ? archive->texts.items[index] : "";
    }
    const size_t first = (archive->next_bit + 7) / 8;
    const char *text = (const char *)archive->in + first, *end = memchr(text, 0, archive->end_bit / 8 - first);
    archive->is_damaged |= !end;
    if (archive->is_damaged)
        return "";
    archive->next_bit = (first + (size_t)(end - text) + 1) * 8;
    tocsin_archive_note_memory(archive, TOCSIN_PUSH(archive->context, archive->texts, text));
    return text;
}

const char *tocsin_archive_text(tocsin_archive *archive, const char *text) {
    if (!transfer(archive, text != NULL, 1))
        return NULL;
    if (!tocsin_archive_is_writing(archive))
        return read_text(archive);
    if (text)
        write_text(archive, text);
    return text;
}

/* ---- Fractions ---- */

void tocsin_archive_float(tocsin_archive *archive, float *value, float usual, float least, float most) {
    float kept = usual;
    if (transfer(archive, *value != usual && !isnan(*value), 1)) {
        uint32_t bits = 0;
        kept = TOCSIN_CLAMP(*value, least, most);
        memcpy(&bits, &kept, sizeof bits);
        bits = transfer(archive, bits, 32);
        memcpy(&kept, &bits, sizeof bits);
        tocsin_archive_require(archive, kept >= least && kept <= most);
    }
    SET(archive, value, kept);
}

void tocsin_archive_share(tocsin_archive *archive, float *value, float scale) {
    const float share = *value / scale;
    const uint32_t steps = fabsf(share) <= 1 ? (uint32_t)((share + 1) * INT16_MAX + 0.5F) : INT16_MAX;
    const float read = ((float)transfer(archive, steps, 16) / INT16_MAX - 1) * scale;
    SET(archive, value, read);
}

void tocsin_archive_double(tocsin_archive *archive, double *value, double usual) {
    double kept = usual;
    if (transfer(archive, *value != usual && !isnan(*value), 1)) {
        uint64_t bits = 0;
        kept = TOCSIN_CLAMP(*value, -MOST_DOUBLE, MOST_DOUBLE);
        memcpy(&bits, &kept, sizeof bits);
        bits = transfer_long(archive, bits, 64);
        memcpy(&kept, &bits, sizeof bits);
        tocsin_archive_require(archive, fabs(kept) <= MOST_DOUBLE);
    }
    SET(archive, value, kept);
}

void tocsin_archive_vector(tocsin_archive *archive, tocsin_vec3 *vector) {
    tocsin_archive_float(archive, &vector->x, 0, -FLT_MAX, FLT_MAX);
    tocsin_archive_float(archive, &vector->y, 0, -FLT_MAX, FLT_MAX);
    tocsin_archive_float(archive, &vector->z, 0, -FLT_MAX, FLT_MAX);
}

/* ---- Time ---- */

/* At another rate, a length that was not 0 is still not 0, and one that is endless is still endless. */
static int64_t transfer_frames(tocsin_archive *archive, int64_t frames) {
    frames = (int64_t)tocsin_archive_whole(archive, (uint64_t)frames, TOCSIN_LAST_FRAME);
    if (archive->time_scale == 1 || !frames || frames == TOCSIN_LAST_FRAME)
        return frames;
    return (int64_t)TOCSIN_CLAMP((double)frames * archive->time_scale + 0.5, 1, (double)TOCSIN_LAST_FRAME);
}

void tocsin_archive_frames(tocsin_archive *archive, int64_t *frames) {
    const int64_t read = transfer_frames(archive, TOCSIN_MAX(*frames, 0));
    SET(archive, frames, read);
}

void tocsin_archive_moment(tocsin_archive *archive, int64_t *frame) {
    const int64_t distance = *frame >= TOCSIN_LAST_FRAME ? TOCSIN_LAST_FRAME : *frame - archive->now;
    const bool is_past = transfer(archive, distance < 0, 1);
    const int64_t frames = transfer_frames(archive, llabs(distance));
    SET(archive, frame, is_past ? archive->now - frames : TOCSIN_MIN(archive->now + frames, TOCSIN_LAST_FRAME));
}

void tocsin_archive_frame(tocsin_archive *archive, int64_t *frame, int64_t none) {
    int64_t kept = none;
    if (transfer(archive, *frame != none, 1)) {
        kept = *frame;
        tocsin_archive_moment(archive, &kept);
        kept -= kept == none;
    }
    SET(archive, frame, kept);
}

void tocsin_archive_ramp(tocsin_archive *archive, tocsin_ramp *ramp, float least, float most) {
    tocsin_ramp kept = tocsin_ramp_steady(1);
    if (transfer(archive, ramp->to != 1 || ramp->end_frame, 1)) {
        kept = *ramp;
        tocsin_archive_float(archive, &kept.to, TOCSIN_MAX(least, 0), least, most);
        tocsin_archive_frame(archive, &kept.end_frame, 0);
        if (kept.end_frame) {
            tocsin_archive_float(archive, &kept.from, 1, least, most);
            tocsin_archive_moment(archive, &kept.start_frame);
            kept.start_frame = TOCSIN_MIN(kept.start_frame, kept.end_frame - 1);
        } else {
            kept = tocsin_ramp_steady(kept.to);
        }
    }
    SET(archive, ramp, kept);
}

static uint16_t transfer_short_frames(tocsin_archive *archive, uint16_t frames) {
    const int64_t read = transfer_frames(archive, frames);
    return (uint16_t)TOCSIN_MIN(read, archive->rate_hz / 4);
}

void tocsin_archive_pace(tocsin_archive *archive, tocsin_pace *pace) {
    tocsin_pace kept = {0};
    /* One that has expired is as good as none. */
    if (transfer(archive, pace->expiry_frame > archive->now, 1)) {
        kept = *pace;
        kept.expiry_frame =
            archive->now + transfer_short_frames(archive, (uint16_t)(pace->expiry_frame - archive->now));
        kept.interval_frames = transfer_short_frames(archive, kept.interval_frames);
        kept.glide_frames = transfer_short_frames(archive, kept.glide_frames);
        tocsin_archive_u8(archive, &kept.short_intervals, UINT8_MAX);
        tocsin_archive_bool(archive, &kept.has_margin);
        tocsin_archive_bool(archive, &kept.is_moving);
    }
    SET(archive, pace, kept);
}

void tocsin_archive_controls(tocsin_archive *archive, tocsin_controls *controls) {
    tocsin_archive_ramp(archive, &controls->gain, 0, TOCSIN_MOST_GAIN);
    tocsin_archive_ramp(archive, &controls->pitch, TOCSIN_LEAST_PITCH, TOCSIN_MOST_PITCH);
    tocsin_archive_pace(archive, &controls->gain_pace);
    tocsin_archive_pace(archive, &controls->pitch_pace);
    tocsin_archive_bool(archive, &controls->paused);
}

void tocsin_archive_named_ramps(tocsin_archive *archive, tocsin_named_ramps *ramps, float least, float most) {
    const bool is_writing = tocsin_archive_is_writing(archive);
    const size_t count = (size_t)tocsin_archive_whole(archive, is_writing ? ramps->count : 0, MOST_NAMED_RAMPS);
    for (size_t i = 0; i < count && !archive->is_damaged; i++) {
        tocsin_named_ramp named = is_writing ? ramps->items[i] : (tocsin_named_ramp){0};
        tocsin_archive_u64(archive, &named.id);
        tocsin_archive_ramp(archive, &named.ramp, least, most);
        if (!is_writing && ramps)
            tocsin_archive_note_memory(archive, TOCSIN_PUSH(archive->context, *ramps, named));
    }
}

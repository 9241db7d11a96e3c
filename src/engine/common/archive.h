/* The bytes of a saved state. Each function here writes a value or reads it, as the archive's mode says, so one list of
 * calls describes a record for both, and the two cannot drift apart.
 *
 * A state is a header, a stream of bits and a checksum. A value that is the usual one for its field takes one bit. To
 * add a field, raise TOCSIN_STATE_VERSION and transfer the field only if `version` has reached that.
 *
 * Names are often held as their hashes, so tocsin_name_hash and tocsin_hash_pair are part of the format.
 *
 * Every value has a range. A writer keeps to it, and a reader fails past it, after which all reads give usual values.
 */
#ifndef TOCSIN_ENGINE_COMMON_ARCHIVE_H
#define TOCSIN_ENGINE_COMMON_ARCHIVE_H

#include "base/map.h"
#include "engine/common/controls.h"
#include "engine/common/time.h"

#define TOCSIN_STATE_VERSION 2
#define TOCSIN_MOST_STATE_BYTES ((size_t)256 << 20)

/* A state is read twice, so that one with a fault changes nothing. */
typedef enum tocsin_archive_mode {
    TOCSIN_ARCHIVE_WRITING,
    TOCSIN_ARCHIVE_CHECKING,
    TOCSIN_ARCHIVE_APPLYING,
} tocsin_archive_mode;

typedef TOCSIN_ARRAY(uint8_t) tocsin_bytes;

typedef struct tocsin_archive {
    const tocsin_context *context;
    tocsin_archive_mode mode;
    uint32_t version;
    bool is_damaged, lacks_memory;

    /* Frames are kept as distances from the present, and serials as ages, so that a state fits any engine. */
    int64_t now;
    double time_scale; /* the reader's rate over the writer's */
    uint32_t rate_hz;
    uint32_t serial, greatest_age;

    tocsin_bytes *out;
    uint64_t unwritten_bits;
    uint32_t unwritten_count;
    tocsin_map text_numbers; /* by address */

    const uint8_t *in;
    size_t next_bit, end_bit;
    TOCSIN_ARRAY(const char *) texts;
} tocsin_archive;

/* Empties `out`, and writes to it. `serial` is the latest that a voice has been given. */
void tocsin_archive_begin_writing(tocsin_archive *archive, const tocsin_context *context, const tocsin_time *time,
                                  uint32_t serial, tocsin_bytes *out);
/* Reports a failure. */
tocsin_result tocsin_archive_finish_writing(tocsin_archive *archive);

/* Its last step: writes the length and the checksum into a state of at least 32 bytes, and a multiple of 8. */
void tocsin_archive_seal(uint8_t *state, size_t bytes);

/* Checks the header and the checksum, and reports a failure. Serials that are read will be later than `serial`, and no
 * later than the archive's own. `data` must outlast the archive, which must be freed in any case. */
tocsin_result tocsin_archive_begin_checking(tocsin_archive *archive, const tocsin_context *context,
                                            const tocsin_time *time, uint32_t serial, const void *data, size_t bytes);
/* Reports what the check has found. */
tocsin_result tocsin_archive_finish_checking(const tocsin_archive *archive);
/* If that is nothing: goes back to the first value, to apply it from the present. */
void tocsin_archive_begin_applying(tocsin_archive *archive, const tocsin_time *time);
void tocsin_archive_free(tocsin_archive *archive);

/* Of the state that is being read, without what may follow it. */
static inline size_t tocsin_archive_bytes(const tocsin_archive *archive) {
    return archive->end_bit / 8 + sizeof(uint64_t);
}

static inline bool tocsin_archive_is_writing(const tocsin_archive *archive) {
    return archive->mode == TOCSIN_ARCHIVE_WRITING;
}

static inline bool tocsin_archive_applies(const tocsin_archive *archive) {
    return archive->mode == TOCSIN_ARCHIVE_APPLYING;
}

/* For a rule that ranges cannot say. */
static inline void tocsin_archive_require(tocsin_archive *archive, bool holds) {
    archive->is_damaged |= !holds && archive->mode == TOCSIN_ARCHIVE_CHECKING;
}

/* Passes on whether an allocation worked, and notes it if not. */
static inline bool tocsin_archive_note_memory(tocsin_archive *archive, bool had_memory) {
    archive->lacks_memory |= !had_memory;
    return had_memory;
}

/* These take the value to write, and return it or what was read. A list is a true flag before each item and a false one
 * after the last. */
bool tocsin_archive_flag(tocsin_archive *archive, bool value);
uint64_t tocsin_archive_whole(tocsin_archive *archive, uint64_t value, uint64_t most);
/* A text may be NULL. One that is written again from the same address takes a few bits. */
const char *tocsin_archive_text(tocsin_archive *archive, const char *text);

/* The rest work in place. */
void tocsin_archive_bool(tocsin_archive *archive, bool *value);
void tocsin_archive_u8(tocsin_archive *archive, uint8_t *value, uint32_t most);
void tocsin_archive_u32(tocsin_archive *archive, uint32_t *value, uint32_t most);
void tocsin_archive_u64(tocsin_archive *archive, uint64_t *value);
/* From 0 to TOCSIN_LAST_FRAME, and not a time. */
void tocsin_archive_count(tocsin_archive *archive, int64_t *value);
void tocsin_archive_handle(tocsin_archive *archive, uint64_t *id);
/* 0 stays 0. */
void tocsin_archive_serial(tocsin_archive *archive, uint32_t *serial);

/* `usual` need not be within the range. */
void tocsin_archive_float(tocsin_archive *archive, float *value, float usual, float least, float most);
/* From -1 to 1 times `scale`, to 16 bits. */
void tocsin_archive_share(tocsin_archive *archive, float *value, float scale);
/* Seconds, of either sign. */
void tocsin_archive_double(tocsin_archive *archive, double *value, double usual);
void tocsin_archive_vector(tocsin_archive *archive, tocsin_vec3 *vector);

/* A moment. `none` is what the field holds for no moment at all, such as TOCSIN_NEVER, and no other becomes that. */
void tocsin_archive_frame(tocsin_archive *archive, int64_t *frame, int64_t none);
/* One that is always there. */
void tocsin_archive_moment(tocsin_archive *archive, int64_t *frame);
/* A length of time. */
void tocsin_archive_frames(tocsin_archive *archive, int64_t *frames);

void tocsin_archive_ramp(tocsin_archive *archive, tocsin_ramp *ramp, float least, float most);
void tocsin_archive_pace(tocsin_archive *archive, tocsin_pace *pace);
void tocsin_archive_controls(tocsin_archive *archive, tocsin_controls *controls);
/* A reader adds to `ramps`, unless that is NULL. */
void tocsin_archive_named_ramps(tocsin_archive *archive, tocsin_named_ramps *ramps, float least, float most);

#endif

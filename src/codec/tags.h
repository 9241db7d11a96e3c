/* The loop and the chapters that a file's tags give. Vorbis comments, ID3 and APE all say them in the same words, and
 * some come before the rate is known, so they are gathered here and turned into frames once the codec is open. */
#ifndef TOCSIN_CODEC_TAGS_H
#define TOCSIN_CODEC_TAGS_H

#include "base/array.h"
#include "base/map.h"
#include "codec/decoder.h"

typedef enum tocsin_tag_unit {
    TOCSIN_TAG_UNSET,
    TOCSIN_TAG_FRAMES,
    TOCSIN_TAG_SECONDS,
    TOCSIN_TAG_INTEGER, /* a bare number, which is nearly always frames */
    TOCSIN_TAG_DECIMAL, /* one with a point, which is nearly always seconds */
} tocsin_tag_unit;

typedef struct tocsin_tag_time {
    tocsin_tag_unit unit;
    double value;
} tocsin_tag_time;

typedef enum tocsin_chapter_source {
    TOCSIN_CHAPTERS_OF_ID3,
    TOCSIN_CHAPTERS_OF_COMMENTS,
    TOCSIN_CHAPTERS_OF_CUE_SHEET,
} tocsin_chapter_source;

typedef struct tocsin_chapter {
    uint32_t id;
    tocsin_tag_time start, end; /* the end is unset for a point */
    const char *label;          /* NULL for none */
} tocsin_chapter;

/* All zeroes is an empty one, once `arena` and `damage` are set. A refused allocation sets the arena's `failed`. */
typedef struct tocsin_tags {
    tocsin_arena *arena;
    tocsin_failure *damage;
    tocsin_tag_time loop_start, loop_end;
    bool loop_end_is_length;
    uint32_t speaker_mask;
    bool ignores_chapters;
    tocsin_chapter_source chapter_source;
    TOCSIN_ARRAY(tocsin_chapter *) chapters;
    tocsin_map chapters_by_id;
} tocsin_tags;

/* Takes in one tag, whatever its key. */
void tocsin_tags_read(tocsin_tags *tags, const char *key, const char *value);
/* The same for a comment, which is `KEY=value` with no NUL. */
void tocsin_tags_read_comment(tocsin_tags *tags, const char *comment, size_t bytes);
/* The same for a list of comments as Opus and FLAC store it, from the vendor's name on. */
void tocsin_tags_read_comments(tocsin_tags *tags, const uint8_t *list, size_t bytes);

/* The chapter of that id, to fill in. NULL if it is not wanted: only the first source to give any is heard. */
tocsin_chapter *tocsin_tags_chapter(tocsin_tags *tags, tocsin_chapter_source source, uint32_t id);

/* Gives `info`, which has its rate and frames, the tags' loop and cues where it has none of its own. */
void tocsin_tags_apply(const tocsin_tags *tags, tocsin_audio_info *info);

/* The cues stay, in the arena. */
void tocsin_tags_free(tocsin_tags *tags);

#endif

/* The chunks of a WAV file, in its RIFF, RIFX and RF64 forms, and of an AIFF file, as real editors write them. */
#ifndef TOCSIN_CODEC_RIFF_H
#define TOCSIN_CODEC_RIFF_H

#include "files/files.h"

enum {
    TOCSIN_RIFF_HEAD_BYTES = 12,
    TOCSIN_CHUNK_HEAD_BYTES = 8,
    TOCSIN_CUE_POINT_BYTES = 24,
    TOCSIN_MOST_CUES = 1000000,
    TOCSIN_MOST_LABEL_BYTES = 4096,
    TOCSIN_WAV_FORMAT_BYTES = 160, /* of `fmt `, past which no encoding keeps anything that it needs */
    TOCSIN_WAV_HEAD_BYTES = TOCSIN_WAV_FORMAT_BYTES + 76,
};

/* Bytes of a reader. */
typedef struct tocsin_extent {
    uint64_t start, end;
} tocsin_extent;

/* A walk over the chunks of a file, or of a list in it. A copy walks on by itself. */
typedef struct tocsin_riff {
    tocsin_reader *reader;
    bool big_endian, is_rf64, is_aiff;
    bool is_in_flac;
    bool awaits_samples; /* their chunk is still to come */
    uint64_t rf64_data_bytes;
    uint64_t start, stated_end; /* of the whole, by its head, which is often wrong */
    uint64_t next, end;         /* when the walk is over, what lies between these is no chunk */
} tocsin_riff;

typedef struct tocsin_chunk {
    char id[4];
    uint64_t offset, bytes; /* of as much of the body as is there */
    uint64_t missing_bytes;
    bool holds_samples; /* only the first of its id does */
    bool was_unsized;   /* samples whose writer could not go back to say how many there are */
} tocsin_chunk;

/* False if no WAV begins at `start`. Throughout, a failed read ends a walk, and the reader says why. */
bool tocsin_riff_begin(tocsin_riff *riff, tocsin_reader *reader, uint64_t start);
bool tocsin_riff_begin_aiff(tocsin_riff *riff, tocsin_reader *reader, uint64_t start);
/* A walk over the chunks of a WAV or AIFF file that are kept among the metadata blocks of a FLAC file. */
tocsin_riff tocsin_riff_in_flac(tocsin_reader *reader, tocsin_extent blocks, bool is_aiff);
bool tocsin_riff_next(tocsin_riff *riff, tocsin_chunk *chunk);
bool tocsin_chunk_is(const tocsin_chunk *chunk, const char id[4]);
bool tocsin_chunk_is_id3(const tocsin_chunk *chunk);

/* If the chunk is cut short, says so in `damage`, unless that already tells of something. */
void tocsin_chunk_note_damage(const tocsin_chunk *chunk, tocsin_failure *damage);

/* The 32-bit number at `offset` in a chunk's body; 0 past its end. */
uint32_t tocsin_chunk_number(const tocsin_riff *riff, const tocsin_chunk *chunk, uint64_t offset);

/* How many whole points a chunk holds; 0 unless it is `cue `. Point N begins at 4 + N * TOCSIN_CUE_POINT_BYTES. */
uint32_t tocsin_chunk_cue_count(const tocsin_riff *riff, const tocsin_chunk *chunk);

/* If the chunk is a list of the cues' labels, notes and lengths, begins a walk over them. */
bool tocsin_riff_enter_labels(const tocsin_riff *riff, const tocsin_chunk *chunk, tocsin_riff *labels);

typedef struct tocsin_wav_layout {
    uint8_t format[TOCSIN_WAV_FORMAT_BYTES];
    size_t format_bytes; /* even */
    bool big_endian;
    uint64_t data_bytes, frames; /* UINT64_MAX if not yet known */
} tocsin_wav_layout;

/* Writes all that comes before the samples, and returns its length, which depends only on `format_bytes`. */
size_t tocsin_wav_put_head(const tocsin_wav_layout *layout, uint8_t head[TOCSIN_WAV_HEAD_BYTES]);

#endif

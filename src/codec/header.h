/* What a file's header says of its size. Any thread. */
#ifndef TOCSIN_CODEC_HEADER_H
#define TOCSIN_CODEC_HEADER_H

#include "files/files.h"
#include "tocsin/audio_file.h"

typedef struct tocsin_header {
    uint32_t rate_hz;  /* 0 if it is not known */
    uint32_t channels; /* that a decoder gives */
    int64_t frames, loop_start_frame, loop_end_frame;
} tocsin_header;

static inline tocsin_header tocsin_header_of(const tocsin_audio_info *info) {
    return (tocsin_header){info->rate_hz, info->channels, info->frames, info->loop_start_frame, info->loop_end_frame};
}

/* On failure `*header` is all zeroes. */
tocsin_result tocsin_header_read(const tocsin_context *context, const tocsin_file *file, tocsin_header *header,
                                 tocsin_failure *failure);

#endif

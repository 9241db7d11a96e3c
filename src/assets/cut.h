/* Applies the part of a file that a play wants to what the file turns out to hold. Any thread. */
#ifndef TOCSIN_ASSETS_CUT_H
#define TOCSIN_ASSETS_CUT_H

#include "bank/cut.h"
#include "codec/header.h"
#include "mixer/sample_source.h"

/* A file's cues with the written ones over them, in order of frame, in one block with their labels. False if there is
 * no memory. */
bool tocsin_cues_merge(const tocsin_context *context, const tocsin_audio_info *info, const tocsin_written_cue *written,
                       size_t written_count, tocsin_cue **cues, size_t *count);

/* Whether such a file is streamed, and not kept as a clip. A header that is not known counts as a short file's. */
bool tocsin_cut_is_streamed(const tocsin_cut *cut, const tocsin_header *header);

#endif

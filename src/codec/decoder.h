/* Decoders of every audio format behind one interface. A decoder belongs to one thread at a time. */
#ifndef TOCSIN_CODEC_DECODER_H
#define TOCSIN_CODEC_DECODER_H

#include "files/extensions.h"
#include "files/files.h"
#include "tocsin/audio_file.h"

/* A decoder gives at most this many channels: a file with more is folded down to stereo. They are laid out by their
 * count. A file with a speaker mask gets the smallest layout that has its speakers, with silence in the others:
 *   1 C   2 L R   3 L R C   4 L R BL BR   5 L R C BL BR   6 L R C LFE BL BR   7 L R C LFE BC SL SR
 *   8 L R C LFE BL BR SL SR */
#define TOCSIN_MAX_FILE_CHANNELS 8

typedef struct tocsin_decoder tocsin_decoder;

/* Tells the format from the content. The decoder owns `reader`, and closes it even if this fails. */
tocsin_result tocsin_decoder_open(const tocsin_context *context, tocsin_reader *reader, tocsin_decoder **decoder,
                                  tocsin_failure *failure);
void tocsin_decoder_close(tocsin_decoder *decoder);

/* Lives as long as the decoder. `frames` is exact for a sound file; a damaged one may run out sooner. */
const tocsin_audio_info *tocsin_decoder_info(const tocsin_decoder *decoder);

/* How many planes a read fills, which may be more or fewer than the info's `channels`, the file's own. */
uint32_t tocsin_decoder_channels(const tocsin_decoder *decoder);

/* Decodes the next frames into one array a channel, and returns how many: fewer than asked only at the end of what is
 * good. Every sample is finite and within -1024 to 1024, and a 16-bit one is exactly its value over 32768. */
size_t tocsin_decoder_read(tocsin_decoder *decoder, float *const *planes, size_t frames);

/* The next read gives what a straight decode gives from that frame: MP3 to within rounding, Opus to within 0.001, and
 * the others exactly. False if it cannot get there, and then reads give nothing until a seek succeeds. */
bool tocsin_decoder_seek(tocsin_decoder *decoder, int64_t frame);

/* False for MP3 and Opus. */
bool tocsin_decoder_seeks_exactly(const tocsin_decoder *decoder);

/* What has been found wrong with the file so far, such as being cut short; NULL if nothing. */
const tocsin_failure *tocsin_decoder_damage(const tocsin_decoder *decoder);

#endif

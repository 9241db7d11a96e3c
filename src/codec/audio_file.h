/* The public audio file, for the layer that finds one in a bank. */
#ifndef TOCSIN_CODEC_AUDIO_FILE_H
#define TOCSIN_CODEC_AUDIO_FILE_H

#include "codec/decoder.h"

/* As tocsin_audio_file_open, for a file of a mount. */
tocsin_result tocsin_audio_file_open_mounted(const tocsin_context *context, const tocsin_file *mounted,
                                             tocsin_audio_file **file);

/* What has been found wrong with the file so far; NULL if nothing. */
const tocsin_failure *tocsin_audio_file_damage(const tocsin_audio_file *file);

#endif

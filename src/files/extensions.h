/* The extensions that audio files have. Any thread. */
#ifndef TOCSIN_FILES_EXTENSIONS_H
#define TOCSIN_FILES_EXTENSIONS_H

#include "tocsin/base.h"

/* With its dot, the most usual first. NULL past the last. */
const char *tocsin_audio_extension_at(size_t index);

/* The length of a path without its extension, if that is one of these. */
size_t tocsin_audio_stem_length(const char *path);

bool tocsin_is_audio_path(const char *path);

#endif

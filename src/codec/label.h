/* The text of a cue's label. WAV declares no encoding: today's editors write UTF-8, and older ones Windows-1252. */
#ifndef TOCSIN_CODEC_LABEL_H
#define TOCSIN_CODEC_LABEL_H

#include "base/memory.h"

bool tocsin_is_utf8(const char *text);

/* The character of a byte, or U+FFFD for the five that have none. */
uint32_t tocsin_windows_1252(uint8_t byte);

/* A copy in UTF-8. NULL with no memory. */
const char *tocsin_label_copy(tocsin_arena *arena, const char *text);

#endif

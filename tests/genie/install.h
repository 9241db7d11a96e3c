/* A small game in the shape of Age of Kings, generated. */
#ifndef TOCSIN_TESTS_GENIE_INSTALL_H
#define TOCSIN_TESTS_GENIE_INSTALL_H

#include "genie/writer.h"
#include "strategy/match.h"

/* `terrains` is 32, 41 or 100. */
dat_bytes small_dat(int terrains);
/* Deflates the first `dat.count` bytes. Returns the path. */
const char *write_dat(const char *folder, const char *name, dat_bytes dat);
/* An archive of short WAVs at a constant level, under the ids from `first` to `last`. */
const char *write_drs(const char *folder, const char *name, int first, int last, int16_t level);
/* The dat and archives of the base game, under `root`, which is "" or ends with a slash. */
void write_install(const char *folder, const char *root, int terrains);
/* Files with those names, which `|` parts. They hold WAVs, whatever their extension. */
void write_loose(const char *folder, const char *prefix, const char *names);

#endif

/* The village demo, built into the program: the `tocsin_demo` library. Any thread. */
#ifndef TOCSIN_DEMO_H
#define TOCSIN_DEMO_H

#include "tocsin/source.h"

/* The text of village.scene. Its one source is `load sounds`. */
const char *tocsin_demo_scene(void);

/* That source: its path is "sounds", and its files are the definitions and the WAVs. */
tocsin_source_desc tocsin_demo_source(void);

#endif

/* A plug-in: <tremolo rate="5" depth="0.5"/> makes a bus's level waver. */
#ifndef EXAMPLE_TREMOLO_H
#define EXAMPLE_TREMOLO_H

#include <tocsin/effect.h>

extern const tocsin_effect_type tremolo_type;

#endif

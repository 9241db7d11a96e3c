/* The names by which the module's headers refer to the structs that gather them. */
#ifndef TOCSIN_ENGINE_MIX_TYPES_H
#define TOCSIN_ENGINE_MIX_TYPES_H

typedef struct tocsin_mix tocsin_mix;             /* mix.h */
typedef struct tocsin_bus_state tocsin_bus_state; /* buses.h */

#endif

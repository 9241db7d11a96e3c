/* Turns a line into a call, for a verb that has a row. */
#ifndef TOCSIN_SCENE_ARGUMENTS_H
#define TOCSIN_SCENE_ARGUMENTS_H

#include "scene/verbs.h"

/* Fills the arguments of the verb's call from the line. What the line leaves out has its default. */
tocsin_result tocsin_call_read(const tocsin_call *call, tocsin_call_values *values);

/* Makes the verb's call. A sound that it starts goes to `values->sound`, and gets the name after the line's `as`. */
tocsin_result tocsin_call_make(const tocsin_call *call, tocsin_call_values *values);

/* Both of those: all that most verbs do. */
tocsin_result tocsin_call_run(const tocsin_call *call);

/* Changes those members of a struct that the line gives, and returns whether there are any. The struct holds no path
 * and no pointer to a value. */
bool tocsin_call_read_struct(const tocsin_call *call, tocsin_type_id type, void *value);

#endif

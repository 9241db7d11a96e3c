/* Changes the properties of sounds as they play. A sound has one text of properties, into which each change is merged,
 * and follows it as it would follow a new bank. */
#ifndef TOCSIN_ENGINE_SOUNDS_PROPERTIES_H
#define TOCSIN_ENGINE_SOUNDS_PROPERTIES_H

#include "engine/sounds/state.h"
#include "engine/voices/changes.h"

/* Sets `name=value` pairs on the subject's sounds, and settles. On failure it has reported why, and no sound has
 * changed. */
tocsin_result tocsin_properties_change(tocsin_sounds *sounds, const tocsin_subject *subject, const char *text);

#endif

/* Turns what the mixer and the budget say of voices into the events and the ends of sounds. */
#ifndef TOCSIN_ENGINE_SOUNDS_REPORTS_H
#define TOCSIN_ENGINE_SOUNDS_REPORTS_H

#include "engine/sounds/state.h"

/* Takes all that the mixer has reported up to now, and settles. */
void tocsin_sounds_take_reports(tocsin_sounds *sounds);

/* Takes what tocsin_budget_update has just decided, and settles. */
void tocsin_sounds_take_verdicts(tocsin_sounds *sounds);

#endif

#include "scene/arguments.h"

const tocsin_verb tocsin_state_verbs[] = {
    {0},
};

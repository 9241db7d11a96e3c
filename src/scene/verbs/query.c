#include "scene/arguments.h"

const tocsin_verb tocsin_query_verbs[] = {
    {0},
};

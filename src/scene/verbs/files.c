#include "scene/arguments.h"

const tocsin_verb tocsin_files_verbs[] = {
    {0},
};

#ifndef TOCSIN_FILES_H
#define TOCSIN_FILES_H

#include "tocsin/play.h"

TOCSIN_BEGIN_DECLS

TOCSIN_END_DECLS

#endif

#ifndef TOCSIN_STATE_H
#define TOCSIN_STATE_H

#include "tocsin/play.h"

TOCSIN_BEGIN_DECLS

TOCSIN_END_DECLS

#endif

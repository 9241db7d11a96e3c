#ifndef TOCSIN_LIVE_H
#define TOCSIN_LIVE_H

#include "tocsin/play.h"

TOCSIN_BEGIN_DECLS

TOCSIN_END_DECLS

#endif

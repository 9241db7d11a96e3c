#ifndef TOCSIN_QUERY_H
#define TOCSIN_QUERY_H

#include "tocsin/play.h"

TOCSIN_BEGIN_DECLS

TOCSIN_END_DECLS

#endif

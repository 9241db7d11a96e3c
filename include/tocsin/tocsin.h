/* All that a game needs of the engine. The device, scenes and the rules of a genre have headers of their own. */
#ifndef TOCSIN_TOCSIN_H
#define TOCSIN_TOCSIN_H

#include "tocsin/actor.h"
#include "tocsin/animation.h"
#include "tocsin/effect.h"
#include "tocsin/engine.h"
#include "tocsin/files.h"
#include "tocsin/live.h"
#include "tocsin/load.h"
#include "tocsin/log.h"
#include "tocsin/mix.h"
#include "tocsin/music.h"
#include "tocsin/play.h"
#include "tocsin/query.h"
#include "tocsin/rooms.h"
#include "tocsin/space.h"
#include "tocsin/state.h"
#include "tocsin/stream.h"

#endif

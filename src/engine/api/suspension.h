/* How a device learns that its engine has been suspended or resumed, so that it need not poll. */
#ifndef TOCSIN_ENGINE_API_SUSPENSION_H
#define TOCSIN_ENGINE_API_SUSPENSION_H

#include "tocsin/engine.h"

typedef struct tocsin_suspension_hook {
    /* Called with the engine locked, after each change. Returns for how many seconds, after a resume, the engine should
     * wait for a render before it goes on by the wall clock. */
    double (*changed)(void *user);
    void *user;
} tocsin_suspension_hook;

/* An engine has one at a time. All zeroes clears it, and it is not running once this returns. */
void tocsin_set_suspension_hook(tocsin_engine *engine, tocsin_suspension_hook hook);

#endif

/* The engine's modules, each with only those under it, and no tocsin_engine. */
#include "modules.h"

int main(void) {
    int failures = test_common();
    failures += test_space();
    /* The rest read WAV files and XML. */
#ifdef HAVE_BANKS
    failures += test_names();
    failures += test_voices();
    failures += test_sounds();
    failures += test_music();
#endif
    return failures != 0;
}

/* The designer's page, live on a game's own engine: the `tocsin_studio` library. docs/studio.md is its manual.
 *
 * It serves 127.0.0.1 alone, to whoever has its address. What the page asks of the engine is done within tocsin_update,
 * which never waits for it. It allocates from the C library, and may let go of the game's banks on its own threads. */
#ifndef TOCSIN_STUDIO_H
#define TOCSIN_STUDIO_H

#include "tocsin/engine.h"

TOCSIN_BEGIN_DECLS

typedef struct tocsin_studio tocsin_studio;

typedef struct tocsin_studio_desc {
    size_t struct_bytes;
    uint16_t port; /* 0, the default, for any that is free */
    /* The one source that the page may edit, spelt as it was loaded; copied. With NULL, the default, it may edit all.
     */
    const char *editable_path;
    /* A new folder, into which the page may convert read-only sources; the engine then plays from it alone. Copied.
     * With NULL, the default, the page only shows the command that does it. */
    const char *convert_path;
    const char *notice; /* a line for the page to show, such as why nothing will be heard; copied; may be NULL */
    uint64_t reserved[8];
} tocsin_studio_desc;

TOCSIN_API tocsin_studio_desc tocsin_studio_defaults(void);

/* Starts to serve the page. An engine has one studio at most. A NULL `desc` means the defaults; with a NULL `studio`,
 * the address is printed on standard error. Any thread. */
TOCSIN_API tocsin_result tocsin_studio_open(tocsin_engine *engine, const tocsin_studio_desc *desc,
                                            tocsin_studio **studio);

/* Such as "http://127.0.0.1:40123/3f9c.../". Whoever has it can edit the sources. Any thread. */
TOCSIN_API const char *tocsin_studio_address(const tocsin_studio *studio);

/* Stops serving, and takes the unsaved edits out of the engine, with a warning for each. They stay in the user's state
 * folder, as they do after a crash, and the next studio on these sources offers them back. tocsin_destroy does this for
 * a studio that is still open. Takes NULL. Any thread. */
TOCSIN_API void tocsin_studio_close(tocsin_studio *studio);

TOCSIN_END_DECLS

#endif

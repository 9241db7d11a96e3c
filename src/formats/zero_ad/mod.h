/* A source that holds a mod of 0 A.D., or a part of one. docs/0ad.md says what each kind of file becomes. */
#ifndef TOCSIN_FORMATS_ZERO_AD_MOD_H
#define TOCSIN_FORMATS_ZERO_AD_MOD_H

#include "base/array.h"
#include "base/text.h"
#include "formats/foreign.h"
#include "formats/zero_ad/document.h"

typedef struct tocsin_mod {
    tocsin_source *source;
    tocsin_document_parser *parser;
    /* Where the two roots lie in one another. One of them is "", and for a mod's own folder both are. */
    const char *root_in_source; /* "my_mod/", when the source is the folder above the mod */
    const char *source_in_mod;  /* "audio/", when the source is the mod's audio folder */
} tocsin_mod;

/* Finds the sound groups, and from them the two roots. False if there are none. */
bool tocsin_mod_read_groups(tocsin_mod *mod);

/* These two need a whole mod, so `source_in_mod` must be "". */
void tocsin_mod_read_templates(const tocsin_mod *mod);
void tocsin_mod_read_animations(const tocsin_mod *mod);

/* The XML files of one of the mod's folders, such as "art/actors/". */
static inline const tocsin_file *const *tocsin_mod_list(const tocsin_mod *mod, tocsin_reach reach, const char *folder,
                                                        size_t *count) {
    return tocsin_source_list(mod->source, reach, TOCSIN_JOIN(mod->source, mod->root_in_source, folder), ".xml", count);
}

/* The path of a file that was listed so, from that folder. */
static inline const char *tocsin_mod_path_in(const tocsin_mod *mod, const char *folder, const tocsin_file *file) {
    const char *in_mod = tocsin_name_after(file->path, mod->root_in_source);
    const char *path = in_mod ? tocsin_name_after(in_mod, folder) : NULL;
    return path ? path : file->path;
}

#endif

#include "base/text.h"
#include "formats/readers.h"
#include "formats/zero_ad/mod.h"

#include <string.h>

/* A released mod is a folder with mod.json and an archive, and an install has two such folders. */
static void mount_mod(tocsin_source *source) {
    static const char *const folders[] = {"mods/mod/", "mods/public/", "mod/", "public/", ""};
    if (tocsin_source_only(source))
        return;
    for (size_t f = 0; f < TOCSIN_COUNT(folders); f++) {
        const char *folder = folders[f];
        const bool is_mod =
            tocsin_source_find_file(source, TOCSIN_THIS_SOURCE, TOCSIN_JOIN(source, folder, "mod.json"));
        size_t count = 0;
        const tocsin_file *const *archives = tocsin_source_list(source, TOCSIN_THIS_SOURCE, folder, ".zip", &count);
        for (size_t i = 0; i < count; i++) {
            const char *name = archives[i]->path + strlen(folder);
            if (is_mod ? !strchr(name, '/')
                       : tocsin_name_equals(name, "public.zip") || tocsin_name_equals(name, "mod.zip"))
                tocsin_source_add_archive(source, archives[i]);
        }
    }
}

static bool holds(const tocsin_mod *mod, const char *folder) {
    size_t count = 0;
    tocsin_mod_list(mod, TOCSIN_THIS_SOURCE, folder, &count);
    return count > 0;
}

static void read_mod(tocsin_source *source) {
    static const char *const other_folders[] = {"art/", "gui/", "maps/", "shaders/", "simulation/"};
    tocsin_mod mod = {.source = source, .root_in_source = "", .source_in_mod = ""};
    if (!holds(&mod, ""))
        return;
    mod.parser = tocsin_document_parser_create(source);
    if (!mod.parser)
        return;
    const bool has_groups = tocsin_mod_read_groups(&mod);
    if (!tocsin_source_only(source) && !*mod.source_in_mod &&
        (has_groups || holds(&mod, "simulation/templates/") || holds(&mod, "art/actors/") ||
         holds(&mod, "art/variants/"))) {
        tocsin_mod_read_templates(&mod);
        tocsin_mod_read_animations(&mod);
        for (size_t i = 0; i < TOCSIN_COUNT(other_folders); i++)
            tocsin_source_claim(source, TOCSIN_JOIN(source, mod.root_in_source, other_folders[i]));
    }
    tocsin_document_parser_destroy(mod.parser);
}

const tocsin_format tocsin_zero_ad_format = {.mount = mount_mod, .read = read_mod};

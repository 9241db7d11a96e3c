/* Recognises an install folder, a CD, a Data folder, one dat or interfac.drs, and leads the reading of it. */
#include "base/text.h"
#include "formats/genie/install.h"
#include "formats/readers.h"

#include <string.h>

/* The weakest first, in both. */
static const char *const archives[] = {"gamedata.drs",  "interfac.drs",    "sounds.drs",
                                       "sounds_x1.drs", "gamedata_x1.drs", "gamedata_x1_p1.drs"};
static const char *const dats[] = {"empires2.dat", "empires2_x1.dat", "empires2_x1_p1.dat"};

static const struct layout { const char *root, *data; } layouts[] = {{"", ""}, {"", "Data/"}, {"GAME/", "GAME/Data/"}};

static const tocsin_file *strongest(const tocsin_source *source, const char *folder, const char *const *names,
                                    size_t count) {
    const tocsin_file *file = NULL;
    while (count && !file)
        file = tocsin_genie_find_in(source, TOCSIN_THIS_SOURCE, folder, names[--count]);
    return file;
}

/* NULL if the source is none of ours. `*main_file` is the dat or, where there is none, an archive. */
static const struct layout *find_layout(const tocsin_source *source, const tocsin_file **main_file) {
    *main_file = tocsin_source_only(source);
    if (*main_file)
        return tocsin_name_ends((*main_file)->path, ".dat") ? layouts : NULL;
    for (size_t i = 0; i < TOCSIN_COUNT(layouts); i++) {
        *main_file = strongest(source, layouts[i].data, dats, TOCSIN_COUNT(dats));
        if (!*main_file)
            *main_file = strongest(source, layouts[i].data, archives, TOCSIN_COUNT(archives));
        if (*main_file)
            return &layouts[i];
    }
    return NULL;
}

static void mount_archives(tocsin_source *source) {
    const tocsin_file *main_file = NULL;
    const struct layout *layout = find_layout(source, &main_file);
    for (size_t i = 0; layout && i < TOCSIN_COUNT(archives); i++) {
        const tocsin_file *archive = tocsin_genie_find_in(source, TOCSIN_THIS_SOURCE, layout->data, archives[i]);
        if (archive)
            tocsin_source_add_archive(source, archive);
    }
}

static void read_dat(tocsin_genie_install *install, const tocsin_file *file) {
    const tocsin_context *context = tocsin_source_context(install->source);
    tocsin_reader *packed = NULL;
    tocsin_genie_dat dat = {0};
    tocsin_failure failure;
    tocsin_result result = tocsin_reader_open(file, &packed, &failure);
    if (result == TOCSIN_OK) {
        result = tocsin_genie_dat_read(context, packed, &dat, &failure);
        tocsin_reader_close(packed);
    }
    if (result != TOCSIN_OK) {
        tocsin_source_fail(install->source, install->where, &failure);
        return;
    }
    install->conquerors = dat.conquerors;
    tocsin_genie_define_dat(install, &dat);
    tocsin_genie_dat_free(context, &dat);
}

static void read_install(tocsin_source *source) {
    const tocsin_file *main_file = NULL;
    const struct layout *layout = find_layout(source, &main_file);
    if (!layout && tocsin_name_ends(tocsin_source_path(source), "interfac.drs"))
        main_file = tocsin_source_find_file(source, TOCSIN_THIS_SOURCE, "50315.wav");
    else if (!layout)
        return;
    if (!main_file)
        return;
    tocsin_genie_install install = {source, layout ? layout->root : "", tocsin_source_locate(source, main_file),
                                    strstr(main_file->path, "_x1") || strstr(main_file->path, "_X1")};
    /* A mod's archives are for whichever game lies under them. */
    install.conquerors |=
        tocsin_genie_find(&install, "Data/empires2_x1.dat") || tocsin_genie_find(&install, "Data/empires2_x1_p1.dat");
    tocsin_genie_define_classes(&install);
    if (tocsin_name_ends(main_file->path, ".dat"))
        read_dat(&install, main_file);
    /* A mod's dat or archives, loaded over the game, must leave what lies between alone. */
    if (!tocsin_source_find(source, TOCSIN_WITH_EARLIER, TOCSIN_ELEMENT_ACTOR, "alarm") || (layout && *layout->data))
        tocsin_genie_define_interface(&install);
    if (layout && *layout->data)
        tocsin_genie_define_streams(&install);
}

const tocsin_format tocsin_genie_format = {mount_archives, read_install};

/* Recognises an install folder, a CD, a Data folder, one dat or interfac.drs, and leads the reading of it. */
#include "formats/genie/install.h"

#include "base/text.h"
#include "formats/readers.h"

#include <stdio.h>
#include <string.h>

/* The weakest first, in both. */
static const char *const archives[] = {"gamedata.drs",  "interfac.drs",    "sounds.drs",
                                       "sounds_x1.drs", "gamedata_x1.drs", "gamedata_x1_p1.drs"};
static const char *const dats[] = {"empires2.dat", "empires2_x1.dat", "empires2_x1_p1.dat"};

static const struct layout { const char *root, *data; } layouts[] = {{"", ""}, {"", "Data/"}, {"GAME/", "GAME/Data/"}};

tocsin_genie_name tocsin_genie_numbered(const char *prefix, uint32_t number, const char *suffix) {
    tocsin_genie_name name;
    char digits[10], *end = name.text;
    size_t count = 0;
    do
        digits[count++] = (char)('0' + number % 10);
    while (number /= 10);
    while (*prefix)
        *end++ = *prefix++;
    while (count)
        *end++ = digits[--count];
    while (*suffix)
        *end++ = *suffix++;
    *end = '\0';
    return name;
}

static const tocsin_file *find_in(const tocsin_source *source, tocsin_reach reach, const char *folder,
                                  const char *name) {
    char path[128];
    snprintf(path, sizeof path, "%s%s", folder, name);
    return tocsin_source_find_file(source, reach, path);
}

const tocsin_file *tocsin_genie_find(const tocsin_genie_install *install, const char *path) {
    const tocsin_file *file = find_in(install->source, TOCSIN_WITH_EARLIER, install->root, path);
    return file ? file : find_in(install->source, TOCSIN_WITH_EARLIER, *install->root ? "" : "GAME/", path);
}

tocsin_node *tocsin_genie_define(const tocsin_genie_install *install, tocsin_element element, const char *name) {
    return tocsin_source_define(install->source, element, name, install->where);
}

void tocsin_genie_set(const tocsin_genie_install *install, tocsin_node *node, tocsin_key key, const char *text) {
    if (text)
        tocsin_node_set(install->source, node, key, text, TOCSIN_NOWHERE);
}

tocsin_node *tocsin_genie_add_file(const tocsin_genie_install *install, tocsin_node *group, const char *path,
                                   const char *when) {
    tocsin_node *file = tocsin_node_add(install->source, group, TOCSIN_ELEMENT_FILE, path, TOCSIN_NOWHERE);
    tocsin_node_set_number(install->source, file, TOCSIN_KEY_OPTIONAL, true, TOCSIN_NOWHERE);
    tocsin_genie_set(install, file, TOCSIN_KEY_WHEN, when);
    return file;
}

void tocsin_genie_add_action(const tocsin_genie_install *install, tocsin_node *actor, const char *action,
                             const char *when, const char *group) {
    tocsin_node *on = tocsin_node_add(install->source, actor, TOCSIN_ELEMENT_ON, NULL, TOCSIN_NOWHERE);
    tocsin_genie_set(install, on, TOCSIN_KEY_ACTION, action);
    tocsin_genie_set(install, on, TOCSIN_KEY_WHEN, when);
    tocsin_genie_set(install, on, TOCSIN_KEY_PLAY, group);
}

static const tocsin_file *strongest(const tocsin_source *source, const char *folder, const char *const *names,
                                    size_t count) {
    const tocsin_file *file = NULL;
    while (count && !file)
        file = find_in(source, TOCSIN_THIS_SOURCE, folder, names[--count]);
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
        const tocsin_file *archive = find_in(source, TOCSIN_THIS_SOURCE, layout->data, archives[i]);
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

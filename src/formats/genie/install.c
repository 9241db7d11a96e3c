#include "formats/genie/install.h"

#include <stdio.h>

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

const tocsin_file *tocsin_genie_find_in(const tocsin_source *source, tocsin_reach reach, const char *folder,
                                        const char *name) {
    char path[128];
    snprintf(path, sizeof path, "%s%s", folder, name);
    return tocsin_source_find_file(source, reach, path);
}

const tocsin_file *tocsin_genie_find(const tocsin_genie_install *install, const char *path) {
    const tocsin_file *file = tocsin_genie_find_in(install->source, TOCSIN_WITH_EARLIER, install->root, path);
    return file ? file
                : tocsin_genie_find_in(install->source, TOCSIN_WITH_EARLIER, *install->root ? "" : "GAME/", path);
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

/* The recipes of docs/cookbook.md, for the tests that render them. */
#ifndef TOCSIN_TESTS_COOKBOOK_H
#define TOCSIN_TESTS_COOKBOOK_H

#include "support/rig.h"

/* The first XML under that heading. It lasts until the next call. */
static inline const char *cookbook_xml(const char *heading) {
    static char xml[8192];
    char *page = read_file(TOCSIN_SOURCE_DIR "/docs/cookbook.md", &(size_t){0});
    const char *section = strstr(page, text_of("\n## %s\n", heading));
    if (!section) {
        fail_msg("the cookbook has no heading \"%s\"", heading);
        abort();
    }
    const char *start = strstr(section, "```xml\n"), *next = strstr(section + 1, "\n## ");
    const char *end = start && (!next || start < next) ? strstr(start += strlen("```xml\n"), "```") : NULL;
    assert_true(end && (size_t)(end - start) < sizeof xml);
    snprintf(xml, sizeof xml, "%.*s", (int)(end - start), start);
    free(page);
    return xml;
}

#endif

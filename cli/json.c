#include "json.h"

#include "tocsin/base.h"

#include <stdlib.h>

#ifdef TOCSIN_HAVE_CJSON

#include <cJSON.h>

/* cJSON passes on any byte above ASCII. Such bytes stand only within strings, so the whole text is mended at once. */
char *cli_json_text(const cJSON *root) {
    char *printed = cJSON_PrintUnformatted(root);
    const size_t capacity = printed ? tocsin_copy_valid_utf8(NULL, 0, printed) + 1 : 0;
    char *text = printed ? malloc(capacity) : NULL;
    if (text)
        tocsin_copy_valid_utf8(text, capacity, printed);
    cJSON_free(printed);
    return text;
}

#endif

#include "formats/xml/fragment.h"

#include "base/memory.h"
#include "base/text.h"

#include <string.h>

/* What follows the first `ending`, or else the end. */
static const char *past(const char *text, const char *ending) {
    const char *found = strstr(text, ending);
    return found ? found + strlen(ending) : text + strlen(text);
}

static const char *past_doctype(const char *text) {
    while (*text && *text != '>')
        text = *text == '"' ? past(text + 1, "\"") : *text == '\'' ? past(text + 1, "'") : text + 1;
    return text + (*text == '>');
}

/* Returns where the first element or text begins. `*root_place` is just past all that XML allows only before a root. */
static const char *skip_prolog(const char *text, const char **root_place) {
    *root_place = text += strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    for (;;) {
        if (tocsin_is_blank(*text))
            text++;
        else if (tocsin_keyword_at(text, "<!--"))
            text = past(text + strlen("<!--"), "-->");
        else if (tocsin_keyword_at(text, "<?"))
            *root_place = text = past(text, "?>");
        else if (tocsin_keyword_at(text, "<!DOCTYPE"))
            *root_place = text = past_doctype(text);
        else
            return text;
    }
}

static bool begins_root(const char *text) {
    if (!tocsin_keyword_at(text, "<audio"))
        return false;
    const char next = text[strlen("<audio")];
    return next == '>' || next == '/' || tocsin_is_blank(next);
}

char *tocsin_xml_complete_fragment(const tocsin_context *context, const char *text) {
    static const char start[] = "<audio>", end[] = "</audio>";
    const char *rest = NULL;
    if (begins_root(skip_prolog(text, &rest)))
        return tocsin_copy_text(context, text);
    const size_t head_bytes = (size_t)(rest - text), rest_bytes = strlen(rest), start_bytes = sizeof start - 1;
    char *whole = tocsin_allocate(context, head_bytes + start_bytes + rest_bytes + sizeof end, 1);
    if (!whole)
        return NULL;
    memcpy(whole, text, head_bytes);
    memcpy(whole + head_bytes, start, start_bytes);
    memcpy(whole + head_bytes + start_bytes, rest, rest_bytes + 1);
    memcpy(whole + head_bytes + start_bytes + rest_bytes, end, sizeof end);
    return whole;
}

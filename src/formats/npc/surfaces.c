/* .skin files: lines of `object,texture`. */
#include "formats/npc/text.h"

#include "base/text.h"

#include <string.h>

static bool on_row(const tocsin_npc_text *text) {
    return text->next.kind == TOCSIN_TOKEN_WORD && text->next.line == text->row_line;
}

static bool is_quoted(const tocsin_npc_text *text) {
    return text->tokens.at != text->next.text + text->next.length;
}

/* A comma does not part tokens, so the tokeniser is sent back to the rest of one. */
static void take_bytes(tocsin_npc_text *text, size_t bytes) {
    text->tokens.at = text->next.text + bytes;
    tocsin_npc_text_take(text);
}

static tocsin_token take_field(tocsin_npc_text *text) {
    tocsin_token field = text->next;
    const char *comma = is_quoted(text) ? NULL : memchr(field.text, ',', (size_t)field.length);
    if (!comma)
        return tocsin_npc_text_take(text);
    field.length = (int)(comma - field.text);
    take_bytes(text, (size_t)field.length);
    return field;
}

static void skip_commas(tocsin_npc_text *text) {
    while (on_row(text) && !is_quoted(text) && text->next.text[0] == ',')
        take_bytes(text, strspn(text->next.text, ","));
}

static bool is_tag(tocsin_token object) {
    for (int i = 0; i + 4 <= object.length; i++)
        if (tocsin_keyword_at(object.text + i, "tag_"))
            return true;
    return false;
}

bool tocsin_npc_read_surface(tocsin_npc_text *text, tocsin_token *named, tocsin_token *painted) {
    *named = *painted = (tocsin_token){0};
    tocsin_npc_text_begin_row(text);
    if (!on_row(text))
        return tocsin_npc_text_expect(text, "object,texture");
    const tocsin_token object = take_field(text);
    skip_commas(text);
    if (!on_row(text) && (is_tag(object) || !object.length))
        return true;
    if (!on_row(text) || !object.length)
        return tocsin_npc_text_refuse(text, &object, "a line of a skin is object,texture");
    const tocsin_token texture = take_field(text);
    skip_commas(text);
    if (on_row(text))
        return tocsin_npc_text_expect(text, "the end of the line (a name with a space needs quotes)");
    if (!is_tag(object)) {
        *named = object;
        *painted = texture;
    }
    return true;
}

#include "formats/npc/text.h"

#include "base/memory.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

bool tocsin_npc_text_start(tocsin_npc_text *text, const char *data, size_t bytes) {
    text->where.line = text->where.column = 1;
    if (tocsin_tokens_start(&text->tokens, data, bytes, &text->failure) != TOCSIN_OK)
        return false;
    text->tokens.comments_end_words = true;
    text->next = tocsin_tokens_next(&text->tokens);
    return true;
}

void tocsin_npc_text_begin_row(tocsin_npc_text *text) {
    text->row_line = text->next.line;
}

tocsin_token tocsin_npc_text_take(tocsin_npc_text *text) {
    text->last = text->next;
    text->next = tocsin_tokens_next(&text->tokens);
    return text->last;
}

bool tocsin_npc_text_refuse(tocsin_npc_text *text, const tocsin_token *token, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text->failure.message, sizeof text->failure.message, format, arguments);
    va_end(arguments);
    text->failure.result = TOCSIN_ERROR_DATA;
    text->where.line = token->line;
    text->where.column = token->column;
    return false;
}

bool tocsin_npc_text_expect(tocsin_npc_text *text, const char *wanted) {
    const tocsin_token *found = &text->next;
    if (found->kind == TOCSIN_TOKEN_BROKEN)
        return tocsin_npc_text_refuse(text, found, "%s", found->text);
    if (found->kind == TOCSIN_TOKEN_END)
        return tocsin_npc_text_refuse(text, &text->last, "the file ends where %s should be", wanted);
    return tocsin_npc_text_refuse(text, found, "expected %s, not \"%.*s\"", wanted, TOCSIN_MIN(found->length, 60),
                                  found->text);
}

static bool row_goes_on(tocsin_npc_text *text, const char *what) {
    return text->next.line == text->row_line ||
           tocsin_npc_text_refuse(text, &text->last, "the line ends where %s should be", what);
}

bool tocsin_npc_text_word(tocsin_npc_text *text, const char *what, tocsin_token *word) {
    if (!row_goes_on(text, what))
        return false;
    if (text->next.kind != TOCSIN_TOKEN_WORD || !text->next.length)
        return tocsin_npc_text_expect(text, what);
    *word = tocsin_npc_text_take(text);
    return true;
}

static bool take_number(tocsin_npc_text *text, const char *what, bool whole, double least, double most, double *value) {
    if (!row_goes_on(text, what))
        return false;
    if (tocsin_token_number(&text->next, value) && *value >= least && *value <= most &&
        (!whole || *value == floor(*value))) {
        tocsin_npc_text_take(text);
        return true;
    }
    char wanted[128];
    snprintf(wanted, sizeof wanted, "%s (a %snumber from %.0f to %.0f)", what, whole ? "whole " : "", least, most);
    return tocsin_npc_text_expect(text, wanted);
}

bool tocsin_npc_text_number(tocsin_npc_text *text, const char *what, double least, double most, double *value) {
    return take_number(text, what, false, least, most, value);
}

bool tocsin_npc_text_whole(tocsin_npc_text *text, const char *what, int32_t least, int32_t most, int32_t *value) {
    double number = 0;
    if (!take_number(text, what, true, least, most, &number))
        return false;
    *value = (int32_t)number;
    return true;
}

static bool read_animation(tocsin_npc_text *text, tocsin_npc_animation *animation) {
    const int32_t most = TOCSIN_NPC_MOST_FRAMES;
    int32_t first = 0, count = 0, looping = 0;
    double fps = 0;
    tocsin_npc_text_begin_row(text);
    if (!tocsin_npc_text_whole(text, "the first frame", 0, most, &first) ||
        !tocsin_npc_text_whole(text, "the count of frames", -most, most, &count) ||
        !tocsin_npc_text_whole(text, "the count of looping frames", 0, most, &looping) ||
        !tocsin_npc_text_number(text, "the frames a second", 0, most, &fps))
        return false;
    *animation = (tocsin_npc_animation){(uint32_t)first, (uint32_t)abs(count),
                                        (uint32_t)TOCSIN_MIN(looping, abs(count)), fps > 0 ? (float)fps : 1, count < 0};
    return true;
}

bool tocsin_npc_read_animations(tocsin_npc_text *text, tocsin_npc_type *type) {
    for (type->animation_count = 0; text->next.kind != TOCSIN_TOKEN_END; type->animation_count++) {
        if (type->animation_count == TOCSIN_NPC_MAX_ANIMATIONS)
            return tocsin_npc_text_refuse(text, &text->next, "a type has at most %d animations",
                                          TOCSIN_NPC_MAX_ANIMATIONS);
        if (!read_animation(text, &type->animations[type->animation_count]))
            return false;
    }
    return type->animation_count >= TOCSIN_NPC_REQUIRED_ANIMATIONS ||
           tocsin_npc_text_refuse(text, &text->next, "a type needs %d animations, and this has %u",
                                  TOCSIN_NPC_REQUIRED_ANIMATIONS, (unsigned)type->animation_count);
}

/* Writes a draft's edits into its bytes, and disturbs no others. */
#include "base/text.h"
#include "studio/draft.h"

#include <string.h>

/* The edits are made in one pass, from the first byte to the last. */
typedef struct patching {
    const tocsin_draft *draft;
    const char *text;
    size_t unit;   /* the bytes of an ASCII character */
    size_t copied; /* all before this has been dealt with */
    tocsin_byte_array *out;
    bool failed;
} patching;

/* '?' for what is not ASCII. */
static char char_at(const patching *job, size_t offset) {
    const size_t low_byte = job->draft->low_byte;
    const unsigned char low = (unsigned char)job->text[offset + low_byte];
    return (char)(low > 127 || (job->unit == 2 && job->text[offset + !low_byte]) ? '?' : low);
}

static void put_bytes(patching *job, const char *data, size_t bytes) {
    job->failed |= !TOCSIN_RESERVE(NULL, *job->out, job->out->count + bytes + 1);
    if (job->failed)
        return;
    memcpy(job->out->items + job->out->count, data, bytes);
    job->out->count += bytes;
}

static void put_char(patching *job, char c) {
    char unit[2] = {0};
    unit[job->draft->low_byte] = c;
    put_bytes(job, unit, job->unit);
}

static void put(patching *job, const char *text) {
    while (*text)
        put_char(job, *text++);
}

/* Copies up to `start`, and passes over what lies from there to `end`. */
static void cut(patching *job, size_t start, size_t end) {
    if (start > job->copied)
        put_bytes(job, job->text + job->copied, start - job->copied);
    job->copied = TOCSIN_MAX(job->copied, end);
}

/* A value is valid UTF-8. In a file of another encoding, what is not ASCII is written by its number. */
static void put_value(patching *job, const char *value, char quote) {
    for (const unsigned char *at = (const unsigned char *)value; *at;) {
        uint32_t code = *at++;
        const bool is_foreign = code > 127 && !job->draft->is_utf8;
        if (is_foreign)
            code &= code >= 0xF0 ? 0x07 : code >= 0xE0 ? 0x0F : 0x1F;
        while (is_foreign && (*at & 0xC0) == 0x80)
            code = code << 6 | (*at++ & 0x3F);
        char reference[16];
        snprintf(reference, sizeof reference, "&#%lu;", (unsigned long)code);
        if (code == '&' || code == '<')
            put(job, code == '&' ? "&amp;" : "&lt;");
        else if (code == (unsigned char)quote)
            put(job, quote == '"' ? "&quot;" : "&apos;");
        else if (is_foreign || code < ' ')
            put(job, reference);
        else
            put_char(job, (char)code);
    }
}

static void put_attribute(patching *job, const char *name, const char *value, char quote) {
    put(job, " ");
    put(job, name);
    put(job, "=");
    put_char(job, quote);
    put_value(job, value, quote);
    put_char(job, quote);
}

static size_t skip_back(const patching *job, size_t offset, const char *blanks) {
    while (offset >= job->unit && char_at(job, offset - job->unit) && strchr(blanks, char_at(job, offset - job->unit)))
        offset -= job->unit;
    return offset;
}

/* Where the line break is that comes before something at the start of its line; otherwise `offset`. */
static size_t break_before(const patching *job, size_t offset) {
    size_t at = skip_back(job, offset, " \t");
    if (at < job->unit || char_at(job, at - job->unit) != '\n')
        return offset;
    at -= job->unit;
    return at >= job->unit && char_at(job, at - job->unit) == '\r' ? at - job->unit : at;
}

static bool is_gone(const tocsin_draft_tag *tag) {
    return tag->is_removed || (tag->element == TOCSIN_ELEMENT_CUE && (tag->is_new || tocsin_draft_tag_is_edited(tag)) &&
                               !tocsin_draft_tag_get(tag, "at"));
}

/* `pins_id` writes out the id of a cue that has gone by its place. */
static void patch_attributes(patching *job, const tocsin_draft_tag *tag, bool pins_id) {
    size_t at = tag->start;
    while (!tocsin_is_blank(char_at(job, at)) && !strchr("/>", char_at(job, at)))
        at += job->unit;
    char quote = '"';
    for (const tocsin_draft_attribute *attribute = tag->attributes; attribute; attribute = attribute->next) {
        if (!attribute->saved) {
            cut(job, at, at);
            if (attribute->value)
                put_attribute(job, attribute->name, attribute->value, quote);
            continue;
        }
        const size_t start = at;
        while (!strchr("\"'", char_at(job, at)))
            at += job->unit;
        quote = char_at(job, at);
        const size_t value_start = at += job->unit;
        while (char_at(job, at) != quote)
            at += job->unit;
        if (!attribute->value) {
            cut(job, start, at + job->unit);
        } else if (tocsin_texts_differ(attribute->saved, attribute->value)) {
            cut(job, value_start, at);
            put_value(job, attribute->value, quote);
        }
        at += job->unit;
    }
    if (pins_id) {
        char id[TOCSIN_NUMBER_BYTES];
        cut(job, at, at);
        put_attribute(job, "id", tocsin_write_double(tag->cue_id, id), quote);
    }
}

/* It goes last in its parent: on a line of its own, indented as the one before, if the end tag has its own line. */
static void insert(patching *job, const tocsin_draft_tag *tag, const tocsin_draft_tag *before) {
    const size_t end_tag = tag->parent->content_end, line_end = break_before(job, end_tag);
    cut(job, line_end, line_end);
    if (line_end != end_tag) {
        const bool has_model = before && break_before(job, before->start) != before->start;
        const size_t model = has_model ? before->start : end_tag;
        put_bytes(job, job->text + break_before(job, model), model - break_before(job, model));
        put(job, has_model ? "" : "  ");
    }
    put(job, "<");
    put(job, tocsin_elements[tag->element].name);
    for (const tocsin_draft_attribute *attribute = tag->attributes; attribute; attribute = attribute->next)
        if (attribute->value)
            put_attribute(job, attribute->name, attribute->value, '"');
    put(job, "/>");
}

static void remove_tag(patching *job, const tocsin_draft_tag *tag) {
    const bool ends_line = strchr("\r\n", char_at(job, tag->end)) != NULL;
    cut(job, ends_line ? break_before(job, tag->start) : tag->start, tag->end);
}

/* Removing a cue would renumber those that have no id of their own. */
static bool loses_cue(const tocsin_draft_tag *parent) {
    for (const tocsin_draft_tag *tag = parent->children; tag; tag = tag->next)
        if (tag->element == TOCSIN_ELEMENT_CUE && !tag->is_new && is_gone(tag))
            return true;
    return false;
}

static void patch_children(patching *job, const tocsin_draft_tag *parent, bool pins_ids) {
    pins_ids |= loses_cue(parent);
    const tocsin_draft_tag *before = NULL;
    for (const tocsin_draft_tag *tag = parent->children; tag; tag = tag->next) {
        const bool pins_id = pins_ids && tag->element == TOCSIN_ELEMENT_CUE && !tocsin_draft_tag_get(tag, "id");
        if (tag->is_new) {
            if (tocsin_draft_tag_is_edited(tag) && !is_gone(tag))
                insert(job, tag, before);
            continue;
        }
        before = tag;
        if (is_gone(tag)) {
            remove_tag(job, tag);
            continue;
        }
        if (pins_id || tocsin_draft_tag_is_edited(tag))
            patch_attributes(job, tag, pins_id);
        patch_children(job, tag, pins_ids);
    }
}

static patching begin(const tocsin_draft *draft, const char *text, tocsin_byte_array *patched) {
    return (patching){draft, text, draft->unit_bytes, 0, patched, false};
}

static bool finish(patching *job) {
    patch_children(job, job->draft->root, false);
    cut(job, job->draft->bytes, job->draft->bytes);
    return !job->failed;
}

bool tocsin_draft_patch(const tocsin_draft *draft, tocsin_byte_array *patched) {
    patching job = begin(draft, draft->text, patched);
    return finish(&job);
}

static bool holds_edit(const tocsin_draft_tag *tag) {
    bool holds = tocsin_draft_tag_is_edited(tag);
    for (const tocsin_draft_tag *child = tag->children; child && !holds; child = child->next)
        holds = holds_edit(child);
    return holds;
}

bool tocsin_draft_excerpt(const tocsin_draft *draft, const tocsin_draft_tag *kept, tocsin_byte_array *patched) {
    char *text = tocsin_allocate(NULL, draft->bytes + 2, 1);
    if (!text)
        return false;
    memcpy(text, draft->text, draft->bytes);
    patching job = begin(draft, text, patched);
    for (const tocsin_draft_tag *tag = draft->root->children; tag; tag = tag->next) {
        if (tag == kept || holds_edit(tag))
            continue;
        for (size_t at = tag->start; at < tag->end; at += job.unit) {
            if (char_at(&job, at) != '\n' && char_at(&job, at) != '\r') {
                memset(text + at, 0, job.unit);
                text[at + draft->low_byte] = ' ';
            }
        }
    }
    const bool is_whole = finish(&job);
    tocsin_free(NULL, text);
    return is_whole;
}

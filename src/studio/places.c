#include "studio/places.h"

#include "bank/effects.h"
#include "base/text.h"
#include "files/mount.h"
#include "studio/draft.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_TEXT_BYTES = 64 << 20,
    EXCERPT_MARGIN_LINES = 3,
    EXCERPT_LINE_BYTES = 240,
    PART_BYTES = 256,
};

/* ---- The text of a file ---- */

typedef struct file_text {
    const char **lines; /* where each begins, and then the NUL after the last; all lie in one text */
    size_t line_count;  /* 0 if the file cannot be read, or is not text */
} file_text;

static const tocsin_file *find_file(const tocsin_bank *bank, const char *name) {
    for (size_t i = bank->stack.count; i--;) {
        const tocsin_source *source = bank->stack.sources[i];
        for (size_t k = 0; k < source->mounts.count; k++) {
            const char *path = tocsin_name_after(name, source->mounts.items[k]->name);
            const tocsin_file *file = path ? tocsin_mount_find(source->mounts.items[k], path + (*path == '/')) : NULL;
            if (file)
                return file;
        }
    }
    return NULL;
}

/* Lines and columns are all that UTF-16 has to keep here, so what is not ASCII becomes a question mark. */
static void narrow(char *text, size_t bytes) {
    const bool is_little = memcmp(text, "\xFF\xFE", 2) == 0;
    if (!is_little && memcmp(text, "\xFE\xFF", 2) != 0)
        return;
    size_t length = 0;
    for (size_t at = 2; at + 1 < bytes; at += 2) {
        const char low = text[at + !is_little], high = text[at + is_little];
        text[length++] = (char)(high || !tocsin_is_ascii(low) ? '?' : low);
    }
    text[length] = '\0';
}

static const char *read_text(tocsin_places *places, const char *name) {
    const tocsin_file *file = find_file(places->bank, name);
    tocsin_reader *reader = NULL;
    tocsin_failure failure;
    if (!file || tocsin_reader_open(file, &reader, &failure) != TOCSIN_OK)
        return NULL;
    const uint64_t bytes = tocsin_reader_bytes(reader);
    char *text = bytes <= MOST_TEXT_BYTES ? tocsin_arena_allocate(&places->arena, (size_t)bytes + 2, 1) : NULL;
    const bool is_read = text && tocsin_reader_read(reader, 0, text, (size_t)bytes) == (int64_t)bytes;
    tocsin_reader_close(reader);
    if (!is_read)
        return NULL;
    narrow(text, (size_t)bytes);
    return text;
}

static const char *next_line(const char *line) {
    line += strcspn(line, "\r\n");
    return line + (line[0] == '\r' && line[1] == '\n' ? 2 : *line != '\0');
}

/* NULL unless the place's file has its line. */
static const file_text *text_at(tocsin_places *places, tocsin_location where) {
    if (!where.line || !where.file)
        return NULL;
    file_text *text = tocsin_map_get(&places->texts, where.file);
    if (!text) {
        const char *name = tocsin_arena_text(&places->arena, where.file, strlen(where.file));
        text = tocsin_arena_allocate(&places->arena, 1, sizeof *text);
        if (!name || !text || !tocsin_map_put(NULL, &places->texts, name, text))
            return NULL;
        const char *first = read_text(places, name);
        /* A file that ends early is at fault on the empty line after its last. */
        size_t count = first != NULL;
        for (const char *line = first; line && *line; line = next_line(line))
            count++;
        text->lines = tocsin_arena_allocate(&places->arena, count + 1, sizeof *text->lines);
        text->line_count = text->lines ? count : 0;
        for (size_t i = 0; text->line_count && i <= count; i++)
            text->lines[i] = i ? next_line(text->lines[i - 1]) : first;
    }
    return where.line <= text->line_count ? text : NULL;
}

/* A column counts characters. */
static const char *character_at(tocsin_places *places, tocsin_location where) {
    const file_text *text = text_at(places, where);
    if (!text)
        return NULL;
    const char *at = text->lines[where.line - 1], *end = text->lines[where.line];
    for (uint32_t column = 1; at < end && column < where.column; column++)
        while (++at < end && (*at & 0xC0) == 0x80)
            ;
    return at;
}

/* ---- Elements ---- */

static const char *after(const char *text, const char *end) {
    const char *found = strstr(text, end);
    return found ? found + strlen(end) : text + strlen(text);
}

/* What follows the tag, comment or the like that begins at `at`. */
static const char *after_markup(const char *at) {
    if (tocsin_keyword_at(at, "<!--"))
        return after(at, "-->");
    if (tocsin_keyword_at(at, "<![CDATA["))
        return after(at, "]]>");
    for (at += strcspn(at, ">\"'"); *at && *at != '>'; at += strcspn(at, ">\"'"))
        at = after(at + 1, *at == '"' ? "\"" : "'");
    return at + (*at != '\0');
}

/* A bank knows only where an element begins, so its end is looked for in the text. */
static bool is_still_open(const char *element, const char *place) {
    size_t depth = 0;
    for (const char *at = element; at && at < place; at = strchr(at, '<')) {
        const char *tag = at;
        at = after_markup(tag);
        if (tag[1] == '/')
            depth--;
        else if (tag[1] != '!' && tag[1] != '?' && at - tag > 1 && at[-2] != '/')
            depth++;
        if (!depth)
            return place < at;
    }
    return true;
}

static int compare_places(tocsin_location a, tocsin_location b) {
    const int order = a.file == b.file ? 0 : strcmp(a.file, b.file);
    return order              ? order
           : a.line != b.line ? (a.line > b.line) - (a.line < b.line)
                              : (a.column > b.column) - (a.column < b.column);
}

static bool is_same_place(tocsin_location a, tocsin_location b) {
    return a.file && a.line && compare_places(a, b) == 0;
}

/* `otherwise` is for a file that is not XML. */
static bool holds(tocsin_places *places, const tocsin_node *node, tocsin_location where, bool otherwise) {
    const char *element = character_at(places, node->where), *place = character_at(places, where);
    return element && place && *element == '<' ? is_still_open(element, place) : otherwise;
}

static int compare_nodes(const void *a, const void *b) {
    return compare_places((*(const tocsin_node *const *)a)->where, (*(const tocsin_node *const *)b)->where);
}

bool tocsin_places_open(tocsin_places *places, const tocsin_bank *bank) {
    *places = (tocsin_places){.bank = bank};
    for (size_t i = 1; i < bank->stack.count; i++)
        for (const tocsin_node *node = bank->stack.sources[i]->root.children; node; node = node->next)
            if (node->where.file && !TOCSIN_PUSH(NULL, places->definitions, node))
                return false;
    if (places->definitions.count)
        qsort(places->definitions.items, places->definitions.count, sizeof *places->definitions.items, compare_nodes);
    return true;
}

void tocsin_places_free(tocsin_places *places) {
    TOCSIN_ARRAY_FREE(NULL, places->definitions);
    tocsin_map_free(NULL, &places->texts);
    tocsin_arena_free(&places->arena);
}

/* The last that begins at or before a place in its file. NULL if there is none, or no line to tell several apart. */
static const tocsin_node *definition_before(const tocsin_places *places, tocsin_location where) {
    const tocsin_node *const *nodes = places->definitions.items;
    const tocsin_location sought = {where.file, where.line ? where.line : UINT32_MAX,
                                    where.column ? where.column : UINT32_MAX};
    size_t low = 0;
    for (size_t high = places->definitions.count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (compare_places(nodes[middle]->where, sought) <= 0)
            low = middle + 1;
        else
            high = middle;
    }
    if (!low || strcmp(nodes[low - 1]->where.file, where.file) != 0)
        return NULL;
    return where.line || low < 2 || strcmp(nodes[low - 2]->where.file, where.file) != 0 ? nodes[low - 1] : NULL;
}

/* The element or the setting that the reader placed exactly there, in whatever format. */
static bool find_exact(const tocsin_node *node, tocsin_location where, tocsin_written *found) {
    *found = (tocsin_written){found->definition, node, "", true};
    /* A format with no places for its settings gives them their element's. */
    if (is_same_place(node->where, where))
        return true;
    for (const tocsin_node *child = node->children; child; child = child->next)
        if (find_exact(child, where, found))
            return true;
    for (const tocsin_setting *setting = node->settings; setting; setting = setting->next) {
        if (is_same_place(setting->where, where)) {
            *found = (tocsin_written){found->definition, node, tocsin_setting_name(setting), true};
            return true;
        }
    }
    return false;
}

static const tocsin_node *innermost(tocsin_places *places, const tocsin_node *node, tocsin_location where) {
    const tocsin_node *last = NULL;
    for (const tocsin_node *child = node->children; child; child = child->next)
        if (child->where.file && strcmp(child->where.file, where.file) == 0 && compare_places(child->where, where) <= 0)
            last = child;
    return last && holds(places, last, where, false) ? innermost(places, last, where) : node;
}

/* A value that the reader refused is not in the bank, but its attribute still has a row in which to mend it. */
static const char *attribute_at(tocsin_places *places, const tocsin_node *node, tocsin_location where) {
    const char *element = character_at(places, node->where), *place = character_at(places, where);
    if (!element || !place || *element != '<' || place >= after_markup(element))
        return "";
    char name[64];
    snprintf(name, sizeof name, "%.*s", (int)TOCSIN_MIN(strcspn(place, "= \t\r\n"), sizeof name - 1), place);
    tocsin_effect_key own;
    const tocsin_effect_type *type = tocsin_node_effect_type(node);
    if (type && tocsin_effect_key_find(type, name, &own, &(tocsin_failure){0})) {
        const char *kept = tocsin_arena_text(&places->arena, own.name, strlen(own.name));
        return kept ? kept : "";
    }
    tocsin_key key;
    return tocsin_key_find(node->element, name, &key, NULL) ? tocsin_keys[key].name : "";
}

tocsin_written tocsin_places_find(tocsin_places *places, tocsin_location where) {
    tocsin_written found = {.definition = definition_before(places, where)};
    if (found.definition && find_exact(found.definition, where, &found))
        return found;
    if (!found.definition || !holds(places, found.definition, where, true))
        return (tocsin_written){.key = ""};
    found.node = innermost(places, found.definition, where);
    found.key = attribute_at(places, found.node, where);
    found.is_exact = *found.key != '\0';
    return found;
}

/* ---- For the page ---- */

void tocsin_json_excerpt(cJSON *object, tocsin_places *places, tocsin_location where) {
    const file_text *text = text_at(places, where);
    if (!text)
        return;
    const size_t first = where.line > EXCERPT_MARGIN_LINES ? where.line - EXCERPT_MARGIN_LINES : 1;
    cJSON *excerpt = cJSON_AddObjectToObject(object, "excerpt");
    cJSON_AddNumberToObject(excerpt, "first_line", (double)first);
    cJSON *lines = cJSON_AddArrayToObject(excerpt, "lines");
    for (size_t i = first; lines && i <= TOCSIN_MIN((size_t)where.line + EXCERPT_MARGIN_LINES, text->line_count); i++) {
        char line[EXCERPT_LINE_BYTES];
        const size_t bytes = TOCSIN_MIN((size_t)(text->lines[i] - text->lines[i - 1]), sizeof line - 1);
        memcpy(line, text->lines[i - 1], bytes);
        line[bytes] = '\0';
        line[strcspn(line, "\r\n")] = '\0';
        if (*text->lines[i - 1] || i == where.line)
            cJSON_AddItemToArray(lines, cJSON_CreateString(line));
    }
}

/* Writes, from `length` on, the way down from `parent`. False if `node` is not under it. */
static bool write_part(const tocsin_node *parent, const tocsin_node *node, char part[PART_BYTES], size_t length) {
    unsigned counts[TOCSIN_ELEMENT_COUNT] = {0};
    for (const tocsin_node *child = parent->children; child; child = child->next) {
        const unsigned number = counts[child->element]++;
        if (child != node && !child->children)
            continue;
        snprintf(part + length, PART_BYTES - length, "%s%s:%u", length ? "/" : "", tocsin_node_tag(child),
                 child->element == TOCSIN_ELEMENT_EFFECT ? tocsin_node_place(parent, child) : number);
        if (child == node || write_part(child, node, part, strlen(part)))
            return true;
    }
    part[length] = '\0';
    return false;
}

void tocsin_json_subject(cJSON *object, const tocsin_node *definition, const tocsin_node *node) {
    char part[PART_BYTES] = "";
    if (definition && node != definition)
        write_part(definition, node, part, 0);
    cJSON_AddStringToObject(object, "kind",
                            definition ? tocsin_elements[tocsin_namespace(definition->element)].name : "");
    cJSON_AddStringToObject(object, "name", definition ? definition->name : "");
    cJSON_AddStringToObject(object, "part", part);
}

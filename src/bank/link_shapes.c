/* Parameters, the curves and sends of sounds, and captions. */
#include "bank/linker.h"
#include "bank/words.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

#define USUAL_SMOOTHING_SECONDS 0.1

static void link_counted(tocsin_linker *linker, const tocsin_setting *setting, tocsin_parameter *parameter) {
    size_t count = 0;
    tocsin_span word;
    for (const char *rest = setting->value.text; tocsin_next_word(&rest, &word);)
        count++;
    uint64_t *ids = tocsin_link_make(linker, count, sizeof *ids, setting->where);
    for (const char *rest = setting->value.text; ids && tocsin_next_word(&rest, &word);) {
        char name[TOCSIN_MAX_TEXT_BYTES];
        if (!tocsin_bank_entry(linker->bank, TOCSIN_ELEMENT_GROUP, tocsin_span_copy(word, name, sizeof name)))
            tocsin_link_need(linker, TOCSIN_ELEMENT_GROUP, name, setting->where);
        ids[parameter->group_count++] = tocsin_name_hash(word.text, word.length);
    }
    parameter->group_ids = ids;
}

void tocsin_link_parameter(tocsin_linker *linker, tocsin_entry *entry) {
    const tocsin_node *node = entry->node;
    const size_t index = (size_t)(entry - linker->bank->tables[TOCSIN_ELEMENT_PARAMETER].entries);
    tocsin_parameter *parameter = entry->linked = &linker->bank->parameters[index];
    *parameter = (tocsin_parameter){.name = node->name,
                                    .id = tocsin_name_hash(node->name, strlen(node->name)),
                                    .index = (uint32_t)index,
                                    .smoothing_seconds =
                                        (float)tocsin_node_number(node, TOCSIN_KEY_SMOOTHING, USUAL_SMOOTHING_SECONDS)};
    const tocsin_setting *counted = tocsin_node_get(node, TOCSIN_KEY_INSTANCES);
    if (index <= TOCSIN_PARAMETER_OCCLUSION) {
        if (counted || tocsin_node_get(node, TOCSIN_KEY_INITIAL))
            tocsin_link_error(linker, node->where, "the parameter \"%s\" is built in, and takes only `smoothing`",
                              node->name);
        return;
    }
    parameter->initial = (float)tocsin_node_number(node, TOCSIN_KEY_INITIAL, 0);
    if (counted)
        link_counted(linker, counted, parameter);
}

const void *tocsin_link_shape(tocsin_linker *linker, const tocsin_setting *setting) {
    const char *text = setting->value.text;
    const uint64_t id = tocsin_name_hash(text, strlen(text)) + setting->key;
    void *shape = *text ? tocsin_map_get_id(&linker->shapes, id) : NULL;
    if (shape || !*text)
        return shape;
    const size_t bytes =
        tocsin_keys[setting->key].kind == TOCSIN_VALUE_SENDS ? sizeof(tocsin_sends) : sizeof(tocsin_curves);
    tocsin_failure failure;
    if (!(shape = tocsin_link_make(linker, 1, bytes, setting->where)))
        return NULL;
    if (!tocsin_shape_read(linker->bank, setting->key, text, shape, &failure)) {
        tocsin_link_spend(linker, linker->bank->tables[TOCSIN_ELEMENT_PARAMETER].count + linker->bank->bus_count,
                          setting->where);
        tocsin_link_error(linker, setting->where, "%s", failure.message);
        return NULL;
    }
    tocsin_link_granted(linker, tocsin_map_put_id(linker->context, &linker->shapes, id, shape));
    return shape;
}

/* A caption may be laid out over several lines of its file. */
static const char *one_line(tocsin_linker *linker, const char *text) {
    char *line = tocsin_arena_text(&linker->bank->arena, text, strlen(text)), *end = line;
    for (; line && *text; text++)
        if (!tocsin_is_blank(*text) || !tocsin_is_blank(text[1]))
            *end++ = (char)(tocsin_is_blank(*text) ? ' ' : *text);
    if (line)
        *end = '\0';
    return line ? line : "";
}

static int compare_captions(const void *first, const void *second) {
    const tocsin_caption *a = first, *b = second;
    return a->at_seconds != b->at_seconds ? (a->at_seconds < b->at_seconds ? -1 : 1)
                                          : (a->order > b->order) - (a->order < b->order);
}

void tocsin_link_captions(tocsin_linker *linker, const tocsin_node *parent, tocsin_choice *choice) {
    const size_t count = tocsin_node_count(parent, TOCSIN_ELEMENT_CAPTION);
    tocsin_caption *captions = count ? tocsin_link_make(linker, count, sizeof *captions, parent->where) : NULL;
    if (!captions)
        return;
    choice->captions = captions;
    choice->caption_count = 0;
    for (const tocsin_node *node = parent->children; node; node = node->next) {
        if (node->element != TOCSIN_ELEMENT_CAPTION)
            continue;
        captions[choice->caption_count] = (tocsin_caption){one_line(linker, node->name),
                                                           tocsin_node_text(node, TOCSIN_KEY_SPEAKER, ""),
                                                           tocsin_link_terms(linker, node, TOCSIN_KEY_WHEN),
                                                           tocsin_node_number(node, TOCSIN_KEY_CAPTION_AT, 0),
                                                           tocsin_node_number(node, TOCSIN_KEY_CAPTION_LENGTH, 0),
                                                           choice->caption_count};
        choice->caption_count++;
    }
    qsort(captions, count, sizeof *captions, compare_captions);
}

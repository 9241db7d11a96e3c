/* The tree of definitions. */
#include "bank/source.h"
#include "bank/words.h"
#include "base/text.h"

#include <string.h>

enum {
    MOST_NODES = 4000000
};

static tocsin_location or_at(tocsin_location where, const tocsin_node *node) {
    return where.file ? where : node->where;
}

const char *tocsin_source_keep_text(tocsin_source *source, tocsin_span text, tocsin_location where) {
    if (text.length < TOCSIN_MAX_TEXT_BYTES)
        return text.length ? tocsin_arena_text(&source->arena, text.text, text.length) : "";
    tocsin_source_report(source, TOCSIN_SEVERITY_ERROR, where, "\"%.40s...\" is longer than %d bytes", text.text,
                         TOCSIN_MAX_TEXT_BYTES - 1);
    return NULL;
}

tocsin_node *tocsin_node_add(tocsin_source *source, tocsin_node *parent, tocsin_element element, const char *name,
                             tocsin_location where) {
    return tocsin_node_add_sized(source, parent, element, name, where, sizeof(tocsin_node));
}

tocsin_node *tocsin_node_add_sized(tocsin_source *source, tocsin_node *parent, tocsin_element element, const char *name,
                                   tocsin_location where, size_t bytes) {
    if (!parent || source->node_count > MOST_NODES)
        return NULL;
    where = or_at(where, parent);
    if (source->node_count++ == MOST_NODES) {
        tocsin_source_report(source, TOCSIN_SEVERITY_ERROR, where,
                             "the source has more than %d elements; the rest are left out", MOST_NODES);
        return NULL;
    }
    const char *kept = name ? tocsin_source_keep_text(source, (tocsin_span){name, strlen(name)}, where) : "";
    tocsin_node *node = kept ? tocsin_arena_allocate(&source->arena, 1, bytes) : NULL;
    if (!node)
        return NULL;
    *node = (tocsin_node){.name = kept, .where = where, .element = element};
    *(parent->last_child ? &parent->last_child->next : &parent->children) = node;
    parent->last_child = node;
    return node;
}

void tocsin_node_rename(tocsin_source *source, tocsin_node *node, const char *name) {
    const char *kept = tocsin_source_keep_text(source, (tocsin_span){name, strlen(name)}, node->where);
    node->name = kept ? kept : "";
}

static tocsin_node *define(tocsin_source *source, tocsin_element element, const char *name, tocsin_location where,
                           bool last_wins) {
    tocsin_map *names = &source->names[tocsin_namespace(element)];
    if (!name || !*name) {
        tocsin_source_report(source, TOCSIN_SEVERITY_ERROR, where, "<%s> needs a name", tocsin_elements[element].name);
        return NULL;
    }
    tocsin_node *node = tocsin_map_get(names, name);
    if (node && last_wins) {
        *node = (tocsin_node){.next = node->next, .name = node->name, .where = where, .element = element};
        return node;
    }
    if (node) {
        tocsin_source_report(source, TOCSIN_SEVERITY_ERROR, where, "the %s \"%s\" is already defined, at %s:%u",
                             tocsin_elements[node->element].name, name,
                             node->where.file ? node->where.file : source->path, node->where.line);
        return NULL;
    }
    node = tocsin_node_add(source, &source->root, element, name, where);
    if (node && !tocsin_map_put(&source->arena.context, names, node->name, node))
        tocsin_source_out_of_memory(source);
    return node;
}

tocsin_node *tocsin_source_define(tocsin_source *source, tocsin_element element, const char *name,
                                  tocsin_location where) {
    return define(source, element, name, where, false);
}

tocsin_node *tocsin_source_redefine(tocsin_source *source, tocsin_element element, const char *name,
                                    tocsin_location where) {
    return define(source, element, name, where, true);
}

static void put(tocsin_source *source, tocsin_node *node, tocsin_key key, const tocsin_value *value,
                tocsin_location where) {
    if (!(tocsin_key_elements(key) & TOCSIN_IN(node->element))) {
        tocsin_source_report(source, TOCSIN_SEVERITY_ERROR, where, "<%s> has no property \"%s\"",
                             tocsin_elements[node->element].name, tocsin_keys[key].name);
        return;
    }
    tocsin_setting **link = &node->settings;
    while (*link && (*link)->key != key)
        link = &(*link)->next;
    if (!*link)
        *link = tocsin_arena_allocate(&source->arena, 1, sizeof **link);
    if (*link) {
        (*link)->key = key;
        (*link)->where = where;
        memcpy(&(*link)->value, value, sizeof *value);
    }
}

void tocsin_node_set(tocsin_source *source, tocsin_node *node, tocsin_key key, const char *text,
                     tocsin_location where) {
    if (!node || !text)
        return;
    where = or_at(where, node);
    tocsin_value value;
    tocsin_failure failure;
    if (!tocsin_value_read(key, text, &value, &failure)) {
        tocsin_source_fail(source, where, &failure);
        return;
    }
    if (!tocsin_value_check_zero(key, text, &failure) || !tocsin_value_check_units(key, text, &failure))
        tocsin_source_note(source, where, "%s", failure.message);
    if (tocsin_keys[key].kind >= TOCSIN_VALUE_TEXT) {
        value.text = tocsin_source_keep_text(source, tocsin_trim(value.text, strlen(value.text)), where);
        if (!value.text)
            return;
    }
    put(source, node, key, &value, where);
}

static void set_numbers(tocsin_source *source, tocsin_node *node, tocsin_key key, double low, double high,
                        tocsin_location where) {
    if (!node)
        return;
    tocsin_value value;
    tocsin_failure failure;
    if (tocsin_value_make(key, low, high, &value, &failure))
        put(source, node, key, &value, or_at(where, node));
    else
        tocsin_source_fail(source, or_at(where, node), &failure);
}

void tocsin_node_set_number(tocsin_source *source, tocsin_node *node, tocsin_key key, double number,
                            tocsin_location where) {
    set_numbers(source, node, key, number, number, where);
}

void tocsin_node_set_range(tocsin_source *source, tocsin_node *node, tocsin_key key, float low, float high,
                           tocsin_location where) {
    set_numbers(source, node, key, low, high, where);
}

void tocsin_node_set_triple(tocsin_source *source, tocsin_node *node, tocsin_key key, tocsin_vec3 triple,
                            tocsin_location where) {
    if (!node)
        return;
    const float parts[] = {triple.x, triple.y, triple.z};
    tocsin_value value;
    tocsin_failure failure;
    for (size_t i = 0; i < TOCSIN_COUNT(parts); i++) {
        if (!tocsin_value_make(key, parts[i], parts[i], &value, &failure)) {
            tocsin_source_fail(source, or_at(where, node), &failure);
            return;
        }
    }
    value.triple = triple;
    put(source, node, key, &value, or_at(where, node));
}

const tocsin_setting *tocsin_node_get(const tocsin_node *node, tocsin_key key) {
    const tocsin_setting *setting = node ? node->settings : NULL;
    while (setting && setting->key != key)
        setting = setting->next;
    return setting;
}

double tocsin_node_number(const tocsin_node *node, tocsin_key key, double fallback) {
    const tocsin_setting *setting = tocsin_node_get(node, key);
    return setting ? setting->value.number : fallback;
}

const char *tocsin_node_text(const tocsin_node *node, tocsin_key key, const char *fallback) {
    const tocsin_setting *setting = tocsin_node_get(node, key);
    return setting ? setting->value.text : fallback;
}

size_t tocsin_node_count(const tocsin_node *parent, tocsin_element element) {
    size_t count = 0;
    for (const tocsin_node *child = parent->children; child; child = child->next)
        count += child->element == element;
    return count;
}

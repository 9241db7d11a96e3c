#include "formats/xml/write.h"

#include "bank/effects.h"
#include "codec/label.h"
#include "files/output.h"

#include <string.h>

typedef struct xml_writing {
    const tocsin_context *context;
    TOCSIN_ARRAY(char) text;
    bool refused, unspellable;
} xml_writing;

static void put_bytes(xml_writing *writing, const char *text, size_t length) {
    if (!TOCSIN_RESERVE(writing->context, writing->text, writing->text.count + length + 1)) {
        writing->refused = true;
        return;
    }
    memcpy(writing->text.items + writing->text.count, text, length);
    writing->text.count += length;
}

static void put(xml_writing *writing, const char *text) {
    put_bytes(writing, text, strlen(text));
}

static void put_escaped(xml_writing *writing, const char *text) {
    static const char marks[] = "&<>\"\t\n\r";
    static const char *const escapes[] = {"&amp;", "&lt;", "&gt;", "&quot;", "&#9;", "&#10;", "&#13;"};
    writing->unspellable |= !tocsin_is_utf8(text) || strstr(text, "\xEF\xBF\xBE") || strstr(text, "\xEF\xBF\xBF");
    for (; *text; text++) {
        const char *mark = strchr(marks, *text);
        writing->unspellable |= !mark && (unsigned char)*text < ' ';
        if (mark)
            put(writing, escapes[mark - marks]);
        else
            put_bytes(writing, text, 1);
    }
}

static void put_attribute(xml_writing *writing, const char *name, const char *value) {
    put(writing, " ");
    put(writing, name);
    put(writing, "=\"");
    put_escaped(writing, value);
    put(writing, "\"");
}

static void indent(xml_writing *writing, size_t depth) {
    put(writing, "\n");
    for (size_t i = 0; i < depth; i++)
        put(writing, "  ");
}

static void put_node(xml_writing *writing, const tocsin_node *node, size_t depth) {
    const tocsin_element_row *row = &tocsin_elements[node->element];
    const bool by_content = row->naming == TOCSIN_BY_CONTENT;
    indent(writing, depth);
    put(writing, "<");
    put(writing, tocsin_node_tag(node));
    if (*node->name && (row->naming == TOCSIN_NAMED || row->naming == TOCSIN_LABELLED))
        put_attribute(writing, "name", node->name);
    for (const tocsin_setting *setting = node->settings; setting; setting = setting->next) {
        char text[TOCSIN_VALUE_BYTES];
        put_attribute(writing, tocsin_setting_name(setting), tocsin_value_write(setting->key, &setting->value, text));
    }
    if (!by_content && !node->children) {
        put(writing, "/>");
        return;
    }
    put(writing, ">");
    if (by_content)
        put_escaped(writing, node->name);
    for (const tocsin_node *child = node->children; child; child = child->next)
        put_node(writing, child, depth + 1);
    if (node->children)
        indent(writing, depth);
    put(writing, "</");
    put(writing, tocsin_node_tag(node));
    put(writing, ">");
}

static void put_definition(xml_writing *writing, const tocsin_node *node, tocsin_tally *tally) {
    const size_t start = writing->text.count;
    writing->unspellable = false;
    put_node(writing, node, 1);
    if (!writing->unspellable)
        return;
    writing->text.count = start;
    tocsin_tally_report(tally, writing->context, TOCSIN_SEVERITY_ERROR, node->where,
                        "this definition is left out: a name in it is not UTF-8, or has a control character");
}

tocsin_result tocsin_xml_write(const tocsin_context *context, const tocsin_bank *bank, const tocsin_element *kinds,
                               size_t kind_count, const char *path, tocsin_tally *tally) {
    xml_writing writing = {.context = context};
    put(&writing, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<audio version=\"1\">");
    for (size_t k = 0; k < kind_count; k++) {
        TOCSIN_EACH_ENTRY (entry, &bank->tables[kinds[k]])
            if (!writing.refused && !tocsin_entry_is_built_in(entry))
                put_definition(&writing, entry->node, tally);
    }
    put(&writing, "\n</audio>\n");
    tocsin_failure failure;
    const tocsin_result result =
        writing.refused ? tocsin_failure_memory(&failure)
                        : tocsin_write_file(context, path, writing.text.items, writing.text.count, &failure);
    TOCSIN_ARRAY_FREE(context, writing.text);
    return result == TOCSIN_OK ? result : tocsin_fail(context, result, TOCSIN_IN_FILE(path), "%s", failure.message);
}

#include "formats/xml/write.h"

#include "bank/effects.h"
#include "files/output.h"
#include "formats/xml/text.h"

static void indent(tocsin_xml_text *xml, size_t depth) {
    tocsin_xml_put(xml, "\n");
    for (size_t i = 0; i < depth; i++)
        tocsin_xml_put(xml, "  ");
}

static void put_node(tocsin_xml_text *xml, const tocsin_node *node, size_t depth) {
    const tocsin_element_row *row = &tocsin_elements[node->element];
    const bool by_content = row->naming == TOCSIN_BY_CONTENT;
    indent(xml, depth);
    tocsin_xml_put(xml, "<");
    tocsin_xml_put(xml, tocsin_node_tag(node));
    if (*node->name && (row->naming == TOCSIN_NAMED || row->naming == TOCSIN_LABELLED))
        tocsin_xml_put_attribute(xml, "name", node->name);
    for (const tocsin_setting *setting = node->settings; setting; setting = setting->next) {
        char text[TOCSIN_VALUE_BYTES];
        tocsin_xml_put_attribute(xml, tocsin_setting_name(setting),
                                 tocsin_value_write(setting->key, &setting->value, text));
    }
    if (!by_content && !node->children) {
        tocsin_xml_put(xml, "/>");
        return;
    }
    tocsin_xml_put(xml, ">");
    if (by_content)
        tocsin_xml_put_escaped(xml, node->name);
    for (const tocsin_node *child = node->children; child; child = child->next)
        put_node(xml, child, depth + 1);
    if (node->children)
        indent(xml, depth);
    tocsin_xml_put(xml, "</");
    tocsin_xml_put(xml, tocsin_node_tag(node));
    tocsin_xml_put(xml, ">");
}

static void put_definition(tocsin_xml_text *xml, const tocsin_node *node, tocsin_tally *tally) {
    const size_t start = xml->bytes.count;
    xml->is_unspellable = false;
    put_node(xml, node, 1);
    if (!xml->is_unspellable)
        return;
    xml->bytes.count = start;
    tocsin_tally_report(tally, xml->context, TOCSIN_SEVERITY_ERROR, node->where,
                        "this definition is left out: a name in it is not UTF-8, or has a control character");
}

tocsin_result tocsin_xml_write(const tocsin_context *context, const tocsin_bank *bank, const tocsin_element *kinds,
                               size_t kind_count, const char *path, tocsin_tally *tally) {
    tocsin_xml_text xml = {.context = context};
    tocsin_xml_put(&xml, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<audio version=\"1\">");
    for (size_t k = 0; k < kind_count; k++) {
        TOCSIN_EACH_ENTRY (entry, &bank->tables[kinds[k]])
            if (!xml.is_refused && !tocsin_entry_is_built_in(entry))
                put_definition(&xml, entry->node, tally);
    }
    tocsin_xml_put(&xml, "\n</audio>\n");
    tocsin_failure failure;
    const tocsin_result result = xml.is_refused
                                     ? tocsin_failure_memory(&failure)
                                     : tocsin_write_file(context, path, xml.bytes.items, xml.bytes.count, &failure);
    TOCSIN_ARRAY_FREE(context, xml.bytes);
    return result == TOCSIN_OK ? result : tocsin_fail(context, result, TOCSIN_IN_FILE(path), "%s", failure.message);
}

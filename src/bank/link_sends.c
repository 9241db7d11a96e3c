#include "bank/link_sends.h"

#include "bank/link_shapes.h"

static void link_send(tocsin_linker *linker, const tocsin_node *node, tocsin_sends *sends) {
    const tocsin_setting *name = tocsin_node_get(node, TOCSIN_KEY_SEND_BUS);
    if (!name) {
        tocsin_link_error(linker, node->where, "<send> needs `bus`");
        return;
    }
    const tocsin_entry *entry = tocsin_link_need(linker, TOCSIN_ELEMENT_BUS, name->value.text, name->where);
    const tocsin_bus *bus = entry ? entry->linked : NULL;
    if (!bus)
        return;
    uint32_t place = 0;
    while (place < sends->count && sends->buses[place]->index != bus->index)
        place++;
    if (place == TOCSIN_MAX_SENDS) {
        tocsin_link_error(linker, node->where, "there may be at most %d sends, with those of `send` and of the cascade",
                          TOCSIN_MAX_SENDS);
        return;
    }
    if (place == sends->count) {
        sends->buses[sends->count++] = bus;
        sends->gains[place] = 1;
    }
    sends->gains[place] = (float)tocsin_node_number(node, TOCSIN_KEY_SEND_GAIN, sends->gains[place]);
    const tocsin_setting *curves = tocsin_node_get(node, TOCSIN_KEY_BY(TOCSIN_KEY_SEND_GAIN));
    if (curves)
        sends->curves[place] = tocsin_link_shape(linker, curves);
}

const tocsin_sends *tocsin_link_sends(tocsin_linker *linker, const tocsin_sends *under, const tocsin_node *node) {
    tocsin_sends *sends =
        tocsin_node_count(node, TOCSIN_ELEMENT_SEND) ? tocsin_link_make(linker, 1, sizeof *sends, node->where) : NULL;
    if (!sends)
        return under;
    *sends = under ? *under : (tocsin_sends){0};
    for (const tocsin_node *child = node->children; child; child = child->next)
        if (child->element == TOCSIN_ELEMENT_SEND)
            link_send(linker, child, sends);
    return sends->count ? sends : NULL;
}

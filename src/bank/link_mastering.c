#include "bank/link_mastering.h"

#include "bank/keys.h"
#include "bank/link_buses.h"

_Static_assert(TOCSIN_KEY_NIGHT_AMOUNT - TOCSIN_KEY_NIGHT_THRESHOLD == TOCSIN_NIGHT_AMOUNT, "a key for each setting");

/* At night, what peaks at full scale comes down by 7 dB, and what is under -38 dB goes up by 9. */
static const tocsin_mastering usual = {.night = {[TOCSIN_NIGHT_THRESHOLD] = -32,
                                                 [TOCSIN_NIGHT_RATIO] = 2,
                                                 [TOCSIN_NIGHT_ATTACK] = 0.0001F,
                                                 [TOCSIN_NIGHT_RELEASE] = 0.25F,
                                                 [TOCSIN_NIGHT_KNEE] = 12,
                                                 [TOCSIN_NIGHT_MAKEUP] = 9,
                                                 [TOCSIN_NIGHT_AMOUNT] = 1}};

/* The one such element that master may have, or NULL. `instead` is what another bus could use. */
static const tocsin_node *find_only(tocsin_linker *linker, const tocsin_node *node, const tocsin_bus *bus,
                                    tocsin_element element, const char *instead) {
    const tocsin_node *found = NULL;
    const char *name = tocsin_elements[element].name;
    for (const tocsin_node *child = node->children; child; child = child->next) {
        if (child->element != element)
            continue;
        if (bus->parent)
            tocsin_link_error(linker, child->where, "only the bus \"master\" has a <%s>; give \"%s\" %s", name,
                              bus->name, instead);
        else if (found)
            tocsin_link_error(linker, child->where, "the bus \"%s\" has a <%s> already", bus->name, name);
        else
            found = child;
    }
    return found;
}

const tocsin_mastering *tocsin_link_mastering(tocsin_linker *linker, const tocsin_node *node, const tocsin_bus *bus) {
    /* A limiter looks ahead, so on any other bus it would put that bus out of step with the rest. */
    const tocsin_node *limiter = find_only(linker, node, bus, TOCSIN_ELEMENT_LIMITER,
                                           "<compressor threshold=\"-6\" ratio=\"100\" attack=\"0.0001\" knee=\"0\"/>");
    const tocsin_node *night = find_only(linker, node, bus, TOCSIN_ELEMENT_NIGHT_MODE, "a <compressor>");
    tocsin_mastering *made = limiter || night ? tocsin_link_copy(linker, &usual, 1, sizeof usual) : NULL;
    if (!made)
        return bus->parent ? NULL : &usual;
    if (limiter) {
        made->ceiling_db = (float)tocsin_node_number(limiter, TOCSIN_KEY_CEILING, usual.ceiling_db);
        made->is_true_peak = true;
    }
    for (size_t i = 0; night && i < TOCSIN_NIGHT_SETTINGS; i++) {
        const tocsin_key key = (tocsin_key)(TOCSIN_KEY_NIGHT_THRESHOLD + i);
        made->night[i] = (float)tocsin_node_number(night, key, usual.night[i]);
        made->night_curves[i] = tocsin_link_bus_curves(linker, night, key);
    }
    return made;
}

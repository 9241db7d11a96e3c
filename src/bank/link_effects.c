#include "bank/link_effects.h"

#include "effects/registry.h"

enum {
    MOST_EFFECTS = 256, /* in all, since each takes memory and time whether or not anything plays */
};

static const tocsin_bus *side_chain_of(tocsin_linker *linker, const tocsin_node *node) {
    const tocsin_setting *setting = tocsin_node_get(node, TOCSIN_KEY_SIDE_CHAIN);
    const tocsin_entry *entry =
        setting ? tocsin_link_need(linker, TOCSIN_ELEMENT_BUS, setting->value.text, setting->where) : NULL;
    const tocsin_bus *handle = entry ? entry->linked : NULL;
    return handle ? &linker->bank->buses[handle->index] : NULL;
}

static tocsin_written_effect link_effect(tocsin_linker *linker, const tocsin_node *node,
                                         const tocsin_effect_type *type) {
    tocsin_written_effect effect = {.name = node->name, .node = node, .type = type};
    for (int is_played_on = 0; is_played_on < 2; is_played_on++) {
        float *settings = tocsin_link_allocate(linker, type->setting_count, sizeof *settings);
        if (!settings)
            break;
        effect.settings[is_played_on] = settings;
        tocsin_effect_set_initial(type, is_played_on, settings);
        const tocsin_setting *preset = tocsin_node_get(node, TOCSIN_KEY_PRESET);
        tocsin_failure failure;
        if (preset && !tocsin_effect_take(type, preset->key, &preset->value, settings, &failure))
            tocsin_link_error(linker, preset->where, "%s", failure.message);
        for (const tocsin_setting *setting = node->settings; setting; setting = setting->next)
            if (setting != preset && setting->key != TOCSIN_KEY_SIDE_CHAIN)
                tocsin_effect_take(type, setting->key, &setting->value, settings, &failure);
    }
    effect.side_chain = side_chain_of(linker, node);
    return effect;
}

tocsin_written_effect *tocsin_link_effects(tocsin_linker *linker, const tocsin_node *node, tocsin_bus *bus,
                                           size_t *total) {
    tocsin_written_effect effects[TOCSIN_MAX_EFFECTS];
    uint32_t count = 0;
    for (const tocsin_node *child = node->children; child; child = child->next) {
        const tocsin_effect_type *type =
            tocsin_effect_find(&tocsin_built_in_effects, tocsin_elements[child->element].name);
        if (type && (count == TOCSIN_MAX_EFFECTS || (*total)++ >= MOST_EFFECTS))
            tocsin_link_error(linker, child->where, "there may be at most %d effects on a bus, and %d in all",
                              TOCSIN_MAX_EFFECTS, MOST_EFFECTS);
        else if (type)
            effects[count++] = link_effect(linker, child, type);
    }
    tocsin_written_effect *kept = tocsin_link_copy(linker, effects, count, sizeof *effects);
    bus->effects = kept;
    bus->effect_count = kept ? count : 0;
    return kept;
}

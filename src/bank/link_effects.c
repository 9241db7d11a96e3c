#include "bank/link_effects.h"

#include "bank/effects.h"
#include "bank/link_files.h"
#include "bank/link_shapes.h"
#include "base/random.h"
#include "base/text.h"
#include "effects/settings.h"

/* In all, since each takes memory and time whether or not anything plays. */
enum {
    MOST_EFFECTS = 256,
    MOST_FILES = 16,
};

static const tocsin_bus *side_chain_of(tocsin_linker *linker, const tocsin_setting *setting) {
    const tocsin_entry *entry = tocsin_link_need(linker, TOCSIN_ELEMENT_BUS, setting->value.text, setting->where);
    const tocsin_bus *handle = entry ? entry->linked : NULL;
    return handle ? &linker->bank->buses[handle->index] : NULL;
}

static void link_curves(tocsin_linker *linker, tocsin_written_effect *effect, const tocsin_effect_key *key,
                        const tocsin_setting *setting) {
    if (!*setting->value.text || tocsin_name_equals(setting->value.text, "none"))
        return;
    tocsin_effect_key driven;
    tocsin_effect_key_driven(effect->type, key, &driven);
    const tocsin_curves *curves = tocsin_link_curves(linker, &driven.row, setting->value.text, setting->where);
    if (!curves || !curves->count)
        return;
    for (uint32_t i = 0; i < curves->count; i++) {
        const tocsin_parameter *parameter = curves->items[i].parameter;
        if (parameter->index == TOCSIN_PARAMETER_DISTANCE || parameter->index == TOCSIN_PARAMETER_OCCLUSION) {
            tocsin_link_error(linker, setting->where, "an effect has no place, so %s cannot follow \"%s\"", key->name,
                              parameter->name);
            return;
        }
    }
    if (!effect->curves)
        effect->curves = tocsin_link_allocate(linker, effect->type->setting_count, sizeof *effect->curves);
    if (effect->curves)
        effect->curves[key->setting] = curves;
}

static size_t count_files(const tocsin_written_effect *effects, size_t count) {
    size_t files = 0;
    for (size_t i = 0; i < count; i++)
        for (size_t k = 0; k < TOCSIN_EFFECT_MAX_FILES; k++)
            files += effects[i].files[k].file != NULL;
    return files;
}

/* `taken` is how many files the bank's effects have so far. */
static void link_files(tocsin_linker *linker, tocsin_written_effect *effect, size_t taken) {
    const tocsin_effect_type *type = effect->type;
    tocsin_effect_file *file = effect->files;
    for (uint32_t i = 0; i < type->setting_count; i++) {
        if (type->settings[i].unit != TOCSIN_EFFECT_FILE)
            continue;
        const tocsin_setting *setting = tocsin_effect_node_get(effect->node, type->settings[i].name);
        if (!setting || !*setting->value.text)
            tocsin_link_error(linker, effect->node->where, "<%s> needs `%s`", type->name, type->settings[i].name);
        else if (taken++ >= MOST_FILES)
            tocsin_link_error(linker, setting->where, "effects may have at most %d files in all", MOST_FILES);
        else
            *file = (tocsin_effect_file){tocsin_link_file(linker, setting->value.text, setting->where), setting->where,
                                         type->settings[i].most};
        if (file->file)
            effect->files_id = tocsin_hash_pair(effect->files_id + i, file->file->identity) | 1;
        file++;
    }
}

static tocsin_written_effect link_effect(tocsin_linker *linker, const tocsin_node *node,
                                         const tocsin_effect_type *type) {
    tocsin_written_effect effect = {.name = node->name, .node = node, .type = type};
    float *settings[2];
    for (int is_played_on = 0; is_played_on < 2; is_played_on++) {
        effect.settings[is_played_on] = settings[is_played_on] =
            tocsin_link_allocate(linker, TOCSIN_MAX(type->setting_count, 1), sizeof(float));
        if (!settings[is_played_on])
            return effect;
        tocsin_effect_set_initial(type, is_played_on, settings[is_played_on]);
    }
    /* The reader has checked each of these. A preset goes under the others. */
    const tocsin_setting *preset = tocsin_effect_node_get(node, "preset");
    for (int takes_preset = 1; takes_preset >= 0; takes_preset--) {
        for (const tocsin_setting *setting = node->settings; setting; setting = setting->next) {
            tocsin_effect_key key;
            tocsin_failure failure;
            if ((setting == preset) != takes_preset ||
                !tocsin_effect_key_find(type, tocsin_setting_name(setting), &key, &failure))
                continue;
            if (key.role == TOCSIN_EFFECT_KEY_SIDE_CHAIN)
                effect.side_chain = side_chain_of(linker, setting);
            else if (key.role == TOCSIN_EFFECT_KEY_CURVES)
                link_curves(linker, &effect, &key, setting);
            else
                for (size_t i = 0; i < TOCSIN_COUNT(settings); i++)
                    tocsin_effect_take(type, &key, setting->value.text, settings[i], &failure);
        }
    }
    if (tocsin_effect_lack(type))
        tocsin_link_error(linker, node->where, "<%s> needs %s, which this build lacks, so it passes only its dry sound",
                          type->name, tocsin_effect_lack(type));
    return effect;
}

tocsin_written_effect *tocsin_link_effects(tocsin_linker *linker, const tocsin_node *node, tocsin_bus *bus,
                                           size_t *total) {
    tocsin_written_effect effects[TOCSIN_MAX_EFFECTS];
    uint32_t count = 0;
    for (const tocsin_node *child = node->children; child; child = child->next) {
        const tocsin_effect_type *type = tocsin_node_effect_type(child);
        if (!type)
            continue;
        if (count == TOCSIN_MAX_EFFECTS || (*total)++ >= MOST_EFFECTS) {
            tocsin_link_error(linker, child->where, "there may be at most %d effects on a bus, and %d in all",
                              TOCSIN_MAX_EFFECTS, MOST_EFFECTS);
            continue;
        }
        effects[count] = link_effect(linker, child, type);
        if (tocsin_effect_file_count(type)) {
            size_t taken = count_files(effects, count);
            for (size_t i = 0; i < linker->bank->bus_count; i++)
                taken += count_files(linker->bank->buses[i].effects, linker->bank->buses[i].effect_count);
            link_files(linker, &effects[count], taken);
        }
        count++;
    }
    tocsin_written_effect *kept = tocsin_link_copy(linker, effects, count, sizeof *effects);
    bus->effects = kept;
    bus->effect_count = kept ? count : 0;
    return kept;
}

#include "bank/link_styles.h"

#include "bank/link_files.h"
#include "bank/link_sends.h"
#include "bank/link_shapes.h"

#include <string.h>

void tocsin_link_channel(tocsin_linker *linker, tocsin_entry *entry) {
    const tocsin_node *node = entry->node;
    tocsin_channel channel = tocsin_plain_channel(node->name);
    channel.limit = (uint32_t)tocsin_node_number(node, TOCSIN_KEY_CHANNEL_LIMIT, channel.limit);
    channel.per_emitter = tocsin_node_number(node, TOCSIN_KEY_CHANNEL_PER, 0) != 0;
    channel.when_full = (tocsin_when_full)tocsin_node_number(node, TOCSIN_KEY_CHANNEL_WHEN_FULL, channel.when_full);
    entry->linked = tocsin_link_copy(linker, &channel, 1, sizeof channel);
}

static const tocsin_channel *channel_named(tocsin_linker *linker, const char *name) {
    const tocsin_entry *entry = tocsin_link_find(linker, TOCSIN_ELEMENT_CHANNEL, name);
    if (entry)
        return entry->linked;
    const tocsin_channel *channel = tocsin_map_get(&linker->plain_channels, name);
    if (channel && strcmp(channel->name, name) == 0)
        return channel;
    /* The name is copied, since an entry that shares the channel may outlive this one's source. */
    tocsin_channel plain = tocsin_plain_channel(name);
    plain.name = tocsin_link_text(linker, name, strlen(name));
    channel = plain.name ? tocsin_link_copy(linker, &plain, 1, sizeof plain) : NULL;
    tocsin_link_granted(linker,
                        channel && tocsin_map_put(linker->context, &linker->plain_channels, plain.name, channel));
    return channel;
}

/* NULL for a name that leads nowhere. */
static const void *find_named(tocsin_linker *linker, const tocsin_setting *setting) {
    const tocsin_element element = tocsin_keys[setting->key].names;
    if (element == TOCSIN_ELEMENT_GROUP)
        return tocsin_link_sound(linker, setting);
    if (element == TOCSIN_ELEMENT_CHANNEL)
        return channel_named(linker, setting->value.text);
    const tocsin_entry *entry = tocsin_link_need(linker, element, setting->value.text, setting->where);
    return entry ? entry->linked : NULL;
}

static void apply(tocsin_linker *linker, const tocsin_setting *setting, tocsin_style *style) {
    const tocsin_key key = setting->key;
    if (tocsin_keys[key].kind == TOCSIN_VALUE_CURVES) {
        style->values.curves = tocsin_link_curve_setting(linker, style->values.curves, setting);
        return;
    }
    if (tocsin_keys[key].kind == TOCSIN_VALUE_NAME) {
        const bool is_none = !*setting->value.text && key != TOCSIN_KEY_BUS;
        const void *named = is_none ? NULL : find_named(linker, setting);
        if (!named && !is_none)
            return;
        tocsin_name_store(key, named, &style->values);
        if (key == TOCSIN_KEY_BUS)
            tocsin_link_note(linker, tocsin_fact_key(TOCSIN_FACT_PLAYS_ON, style->values.bus->index));
    } else if (tocsin_keys[key].kind == TOCSIN_VALUE_SENDS) {
        tocsin_name_store(key, tocsin_link_shape(linker, setting), &style->values);
    } else {
        tocsin_value_store(key, &setting->value, &style->values);
    }
    tocsin_mask_set(style->mask, key);
}

void tocsin_link_defaults(tocsin_linker *linker, tocsin_entry *entry) {
    tocsin_style *defaults = tocsin_link_allocate(linker, 1, sizeof *defaults);
    if (!defaults)
        return;
    linker->bank->defaults = entry->linked = defaults;
    for (tocsin_setting setting = {0}; tocsin_keys[setting.key].fallback; setting.key++) {
        tocsin_failure failure;
        if (tocsin_value_read(setting.key, tocsin_keys[setting.key].fallback, &setting.value, &failure))
            apply(linker, &setting, defaults);
    }
    defaults->mask[0] = defaults->mask[1] = 0;
}

/* Styles are compared as bytes. Padding that differed would only cost a copy. */
const tocsin_style *tocsin_link_share(tocsin_linker *linker, tocsin_style *style, tocsin_location where) {
    if (!tocsin_mask_has(style->mask, TOCSIN_KEY_WHEN_FULL))
        style->values.when_full = style->values.channel ? style->values.channel->when_full : TOCSIN_FULL_REPLACE;
    uint64_t words[sizeof *style / sizeof(uint64_t)], hash = 0;
    memcpy(words, style, sizeof words);
    for (size_t i = 0; i < TOCSIN_COUNT(words); i++)
        hash += (words[i] ^ words[i] >> 29) * (0x9E3779B97F4A7C15U * (2 * i + 1));
    void *shared = tocsin_map_get_id(&linker->styles, hash);
    if (shared && memcmp(shared, (const void *)style, sizeof *style) == 0) {
        tocsin_link_spare(linker, (tocsin_cost){.bytes = sizeof *style});
        return shared;
    }
    shared = tocsin_link_make(linker, 1, sizeof *style, where);
    if (!shared)
        return linker->bank->defaults;
    tocsin_link_granted(linker, tocsin_map_put_id(linker->context, &linker->styles, hash, shared));
    return memcpy(shared, style, sizeof *style);
}

const tocsin_style *tocsin_link_style(tocsin_linker *linker, const tocsin_style *under, const tocsin_node *node) {
    const tocsin_setting *setting = node->settings;
    while (setting && !tocsin_keys[setting->key].fallback)
        setting = setting->next;
    const bool has_sends = tocsin_node_count(node, TOCSIN_ELEMENT_SEND) != 0;
    if (!setting && !has_sends)
        return under;
    tocsin_style style;
    memcpy(&style, under, sizeof style);
    for (; setting; setting = setting->next)
        if (tocsin_keys[setting->key].fallback)
            apply(linker, setting, &style);
    if (has_sends) {
        style.values.sends = tocsin_link_sends(linker, style.values.sends, node);
        tocsin_mask_set(style.mask, TOCSIN_KEY_SEND);
    }
    const bool counts_passes = tocsin_node_number(node, TOCSIN_KEY_LOOPS, 0) > 0 ||
                               *tocsin_node_text(node, TOCSIN_KEY_BY(TOCSIN_KEY_LOOPS), "");
    if (counts_passes && !tocsin_node_get(node, TOCSIN_KEY_LOOPING)) {
        style.values.looping = true;
        tocsin_mask_set(style.mask, TOCSIN_KEY_LOOPING);
    }
    return tocsin_link_share(linker, &style, node->where);
}

const tocsin_style *tocsin_link_cascade(tocsin_linker *linker, tocsin_entry *entry) {
    const tocsin_node *node = entry->node;
    const tocsin_setting *parent =
        tocsin_node_get(node, node->element == TOCSIN_ELEMENT_CLASS ? TOCSIN_KEY_PARENT : TOCSIN_KEY_CLASS);
    if (parent && *parent->value.text)
        entry->parent = tocsin_link_need(linker, TOCSIN_ELEMENT_CLASS, parent->value.text, parent->where);
    const tocsin_style *under = entry->parent ? entry->parent->linked : linker->bank->defaults;
    if (node->element == TOCSIN_ELEMENT_PLAYLIST) {
        tocsin_style style;
        memcpy(&style, tocsin_link_find(linker, TOCSIN_ELEMENT_CLASS, "playlist")->linked, sizeof style);
        tocsin_properties_overlay(&style.values, &under->values, under->mask);
        style.values.curves = tocsin_link_curve_list(linker, style.values.curves, under->values.curves, node->where);
        style.mask[0] |= under->mask[0];
        style.mask[1] |= under->mask[1];
        under = tocsin_link_share(linker, &style, node->where);
    }
    return tocsin_link_style(linker, under, node);
}

void tocsin_link_class(tocsin_linker *linker, tocsin_entry *entry) {
    entry->linked = (void *)tocsin_link_cascade(linker, entry);
}

/* The properties that one call sets. */
#include "bank/hints.h"
#include "bank/linked.h"
#include "bank/shapes.h"
#include "bank/words.h"

#include <string.h>

static tocsin_result refuse_name(const tocsin_bank *bank, tocsin_element element, const char *name,
                                 tocsin_failure *failure) {
    const char *nearest = tocsin_bank_nearest(bank, element, name);
    return tocsin_failure_set(failure, TOCSIN_ERROR_NOT_FOUND, "there is no %s \"%.80s\"" TOCSIN_HINT,
                              element == TOCSIN_ELEMENT_GROUP ? "group or file" : tocsin_elements[element].name, name,
                              TOCSIN_HINT_OF(nearest));
}

static tocsin_result set_name(const tocsin_bank *bank, tocsin_key key, const char *name, tocsin_overrides *overrides,
                              tocsin_failure *failure) {
    const tocsin_element element = tocsin_keys[key].names;
    const void *named = tocsin_bank_linked(bank, element, name);
    if (!named && *name && element == TOCSIN_ELEMENT_CHANNEL) {
        snprintf(overrides->channel_name, sizeof overrides->channel_name, "%.*s",
                 (int)sizeof overrides->channel_name - 1, name);
        overrides->channel = tocsin_plain_channel(name);
        overrides->channel.name = overrides->channel_name;
        named = &overrides->channel;
    }
    const tocsin_file *file = NULL;
    if (element == TOCSIN_ELEMENT_GROUP) {
        file = named || !*name ? NULL : tocsin_bank_find_file(bank, name);
        *(key == TOCSIN_KEY_START_SOUND ? &overrides->start_file : &overrides->stop_file) = file;
    }
    if (!named && !file && (*name || element == TOCSIN_ELEMENT_BUS))
        return refuse_name(bank, element, name, failure);
    tocsin_name_store(key, named, &overrides->values);
    return TOCSIN_OK;
}

static const void *find_in_bank(void *bank, tocsin_element element, const char *name, tocsin_failure *failure) {
    const void *found = tocsin_bank_linked(bank, element, name);
    if (!found)
        tocsin_shape_refuse_name(element, name, tocsin_bank_nearest(bank, element, name), failure);
    return found;
}

static tocsin_result set_shape(const tocsin_bank *bank, tocsin_key key, const char *text, tocsin_overrides *overrides,
                               tocsin_failure *failure) {
    const bool is_curves = tocsin_keys[key].kind == TOCSIN_VALUE_CURVES;
    tocsin_curves checked;
    void *room = is_curves ? (void *)&checked : &overrides->sends;
    if (!tocsin_shape_read(key, text, &(tocsin_name_finder){find_in_bank, (void *)bank}, room, failure))
        return failure->result;
    overrides->has_curves |= is_curves;
    if (key == TOCSIN_KEY_BY(TOCSIN_KEY_LOOPS) && *text && !tocsin_mask_has(overrides->mask, TOCSIN_KEY_LOOPING)) {
        overrides->values.looping = true;
        tocsin_mask_set(overrides->mask, TOCSIN_KEY_LOOPING);
    }
    if (!is_curves)
        tocsin_name_store(key, *text ? room : NULL, &overrides->values);
    return TOCSIN_OK;
}

/* A class goes under the pairs, wherever it stands among them. */
static tocsin_result set_class(const tocsin_bank *bank, const char *name, tocsin_overrides *overrides,
                               tocsin_failure *failure) {
    const tocsin_style *style = tocsin_bank_linked(bank, TOCSIN_ELEMENT_CLASS, name);
    if (!style)
        return refuse_name(bank, TOCSIN_ELEMENT_CLASS, name, failure);
    const uint64_t added[2] = {style->mask[0] & ~overrides->mask[0], style->mask[1] & ~overrides->mask[1]};
    tocsin_properties_overlay(&overrides->values, &style->values, added);
    overrides->mask[0] |= added[0];
    overrides->mask[1] |= added[1];
    overrides->has_curves |= style->values.curves != NULL;
    return TOCSIN_OK;
}

static tocsin_result set_pair(const tocsin_bank *bank, const tocsin_pair *pair, tocsin_overrides *overrides,
                              tocsin_failure *failure) {
    char name[128], text[TOCSIN_MAX_TEXT_BYTES];
    if (pair->negated || !tocsin_span_copy(pair->key, name, sizeof name) ||
        !tocsin_span_copy(pair->value, text, sizeof text))
        return tocsin_failure_set(failure, TOCSIN_ERROR_DATA, "\"%.40s\" does not set a property", pair->key.text);
    tocsin_key key;
    tocsin_value value;
    if (!tocsin_key_find(TOCSIN_ELEMENT_GROUP, name, &key, failure) || !tocsin_value_read(key, text, &value, failure))
        return failure->result;
    /* A game that counts its repeats down to 0 would get a loop with no end. */
    if (key == TOCSIN_KEY_LOOPS && !tocsin_value_check_zero(key, text, failure))
        return tocsin_failure_set(failure, TOCSIN_ERROR_DATA,
                                  "loops counts passes, so it cannot be 0: write 1 to play once, or none for no end");
    if (key == TOCSIN_KEY_CLASS)
        return set_class(bank, text, overrides, failure);
    if (key < TOCSIN_KEY_COUNT)
        tocsin_mask_set(overrides->mask, key);
    if (tocsin_keys[key].kind == TOCSIN_VALUE_NAME)
        return set_name(bank, key, value.text, overrides, failure);
    if (tocsin_keys[key].kind >= TOCSIN_VALUE_CURVES)
        return set_shape(bank, key, value.text, overrides, failure);
    tocsin_value_store(key, &value, &overrides->values);
    return TOCSIN_OK;
}

tocsin_result tocsin_overrides_read(const tocsin_bank *bank, const char *text, tocsin_overrides *overrides,
                                    tocsin_failure *failure) {
    overrides->mask[0] = overrides->mask[1] = 0;
    overrides->values = bank->defaults->values;
    overrides->start_file = overrides->stop_file = NULL;
    overrides->has_curves = false;
    text = text ? text : "";
    for (tocsin_pair pair; tocsin_next_pair(&text, false, &pair, failure);)
        if (set_pair(bank, &pair, overrides, failure) != TOCSIN_OK)
            return failure->result;
    if (overrides->values.loops && !tocsin_mask_has(overrides->mask, TOCSIN_KEY_LOOPING)) {
        overrides->values.looping = true;
        tocsin_mask_set(overrides->mask, TOCSIN_KEY_LOOPING);
    }
    if (overrides->values.channel && !tocsin_mask_has(overrides->mask, TOCSIN_KEY_WHEN_FULL)) {
        overrides->values.when_full = overrides->values.channel->when_full;
        tocsin_mask_set(overrides->mask, TOCSIN_KEY_WHEN_FULL);
    }
    return failure->result;
}

/* `pair` has been checked. */
static bool add_curves_of(const tocsin_bank *bank, const tocsin_pair *pair, tocsin_curve_list *list,
                          tocsin_arena *arena) {
    char name[128], text[TOCSIN_MAX_TEXT_BYTES];
    tocsin_key key;
    tocsin_value value;
    tocsin_failure failure;
    tocsin_key_find(TOCSIN_ELEMENT_GROUP, tocsin_span_copy(pair->key, name, sizeof name), &key, NULL);
    tocsin_value_parse(key, tocsin_span_copy(pair->value, text, sizeof text), &value, &failure);
    if (key == TOCSIN_KEY_CLASS) {
        const tocsin_style *style = tocsin_bank_linked(bank, TOCSIN_ELEMENT_CLASS, text);
        return tocsin_curve_list_overlay(arena, style->values.curves, *list, list);
    }
    if (tocsin_keys[key].kind != TOCSIN_VALUE_CURVES)
        return true;
    struct {
        const tocsin_curves *list[2];
        tocsin_curves curves;
    } *made = tocsin_arena_allocate(arena, 1, sizeof *made);
    if (!made)
        return false;
    made->list[0] = &made->curves;
    tocsin_shape_read(key, value.text, &(tocsin_name_finder){find_in_bank, (void *)bank}, &made->curves, &failure);
    return tocsin_curve_list_overlay(arena, *list, made->list, list);
}

bool tocsin_overrides_add_curves(const tocsin_bank *bank, const char *text, tocsin_overrides *overrides,
                                 tocsin_arena *arena) {
    tocsin_failure failure;
    for (tocsin_pair pair; overrides->has_curves && tocsin_next_pair(&text, false, &pair, &failure);)
        if (!add_curves_of(bank, &pair, &overrides->values.curves, arena))
            return false;
    return true;
}

static tocsin_range times(tocsin_range a, tocsin_range b) {
    return (tocsin_range){a.low * b.low, a.high * b.high};
}

void tocsin_overrides_apply(const tocsin_overrides *overrides, tocsin_properties *properties) {
    const tocsin_range gain = properties->gain, pitch = properties->pitch;
    tocsin_properties_overlay(properties, &overrides->values, overrides->mask);
    if (tocsin_mask_has(overrides->mask, TOCSIN_KEY_GAIN))
        properties->gain = times(gain, properties->gain);
    if (tocsin_mask_has(overrides->mask, TOCSIN_KEY_PITCH))
        properties->pitch = times(pitch, properties->pitch);
}

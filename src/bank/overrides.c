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
    _Static_assert(TOCSIN_KEY_SEND_BY + 1 - TOCSIN_KEY_GAIN_BY == TOCSIN_CURVED_PROPERTIES, "they stand together");
    void *room = key == TOCSIN_KEY_SEND ? (void *)&overrides->sends : &overrides->curves[key - TOCSIN_KEY_GAIN_BY];
    if (!tocsin_shape_read(key, text, &(tocsin_name_finder){find_in_bank, (void *)bank}, room, failure))
        return failure->result;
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

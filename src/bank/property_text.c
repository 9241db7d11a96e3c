#include "bank/property_text.h"

#include "bank/keys.h"
#include "bank/words.h"
#include "base/text.h"

#include <string.h>

static tocsin_span span_of(const char *text) {
    return (tocsin_span){text, strlen(text)};
}

/* Gives the last pair with that key. */
static bool find_pair(const char *text, tocsin_span key, tocsin_pair *found) {
    bool is_found = false;
    tocsin_failure failure;
    for (tocsin_pair pair; tocsin_next_pair(&text, false, &pair, &failure);) {
        if (tocsin_span_is(pair.key, key)) {
            *found = pair;
            is_found = true;
        }
    }
    return is_found;
}

static bool sets(const char *text, tocsin_key key) {
    tocsin_pair pair;
    return find_pair(text, span_of(tocsin_keys[key].name), &pair) && !tocsin_span_is(pair.value, span_of("none")) &&
           !tocsin_span_is(pair.value, span_of("0"));
}

static bool turns_looping_on(const char *text) {
    tocsin_pair pair;
    return (sets(text, TOCSIN_KEY_LOOPS) || sets(text, TOCSIN_KEY_BY(TOCSIN_KEY_LOOPS))) &&
           !find_pair(text, span_of(tocsin_keys[TOCSIN_KEY_LOOPING].name), &pair);
}

static bool append(const tocsin_context *context, tocsin_property_text *merged, tocsin_span span) {
    if (!TOCSIN_RESERVE(context, *merged, merged->count + span.length + 1))
        return false;
    memcpy(merged->items + merged->count, span.text, span.length);
    merged->count += span.length;
    merged->items[merged->count] = '\0';
    return true;
}

/* A value is quoted only if it would otherwise run into the next pair. */
static tocsin_span quote_for(tocsin_span value) {
    bool needs_quotes = value.length && (*value.text == '"' || *value.text == '\'');
    for (size_t i = 0; i < value.length; i++)
        needs_quotes |= tocsin_blank_bytes(value.text + i) != 0;
    return span_of(!needs_quotes ? "" : memchr(value.text, '"', value.length) ? "'" : "\"");
}

static bool append_pair(const tocsin_context *context, tocsin_property_text *merged, const tocsin_pair *pair) {
    const tocsin_span quote = quote_for(pair->value);
    const tocsin_span parts[] = {
        span_of(merged->count ? " " : ""), pair->key, span_of(pair->negated ? "!=" : "="), quote, pair->value, quote};
    for (size_t i = 0; i < TOCSIN_COUNT(parts); i++)
        if (!append(context, merged, parts[i]))
            return false;
    return true;
}

tocsin_result tocsin_property_text_merge(const tocsin_context *context, const char *under, const char *over,
                                         tocsin_property_text *merged, tocsin_failure *failure) {
    /* Spelt out, so that the loop outlasts a later `loops=none`. */
    const tocsin_pair looping = {span_of(tocsin_keys[TOCSIN_KEY_LOOPING].name), span_of("yes"), false};
    const bool adds_looping = turns_looping_on(over), keeps_looping = turns_looping_on(under);
    tocsin_pair pair, other;
    merged->count = 0;
    bool has_memory = append(context, merged, span_of(""));
    while (tocsin_next_pair(&under, false, &pair, failure))
        if (!find_pair(over, pair.key, &other) && !(adds_looping && tocsin_span_is(pair.key, looping.key)))
            has_memory &= append_pair(context, merged, &pair);
    if (adds_looping || (keeps_looping && !find_pair(over, looping.key, &other)))
        has_memory &= append_pair(context, merged, &looping);
    while (tocsin_next_pair(&over, false, &pair, failure))
        has_memory &= append_pair(context, merged, &pair);
    return has_memory ? failure->result : tocsin_failure_set(failure, TOCSIN_ERROR_MEMORY, "out of memory");
}

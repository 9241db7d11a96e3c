/* An outline has a level for each step of the part. A level is the place of the element, a colon, the traits of each
 * element of its kind in hexadecimal, and a slash. It ends early at a cue that its id is enough to find. */
#include "studio/outline.h"

#include "base/random.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

/* What tells elements apart, the surest first. 0 is a trait that an element lacks. */
typedef enum trait {
    TRAIT_WHOLE,    /* all that it says and holds */
    TRAIT_NAME,     /* a layer's or an effect's name, or a cue's label */
    TRAIT_CONTENT,  /* its text, or that of its first file, or else its first attribute */
    TRAIT_SETTINGS, /* its own attributes, which too many share for them to pair elements */
    TRAIT_COUNT
} trait;

enum {
    TRAIT_DIGITS = 8,
    ELEMENT_DIGITS = TRAIT_COUNT * TRAIT_DIGITS,
};

typedef struct sibling {
    uint32_t traits[TRAIT_COUNT];
    const tocsin_draft_tag *tag; /* NULL in an outline */
    const struct sibling *twin;  /* the same element on the other side */
} sibling;

typedef TOCSIN_ARRAY(sibling) sibling_list;

static uint32_t hash_of(const char *text) {
    return text ? (uint32_t)tocsin_name_hash(text, strlen(text)) : 0;
}

static const char *saved_value(const tocsin_draft_tag *tag, const char *name) {
    const tocsin_draft_attribute *attribute = tocsin_draft_tag_find(tag, name);
    return attribute ? attribute->saved : NULL;
}

static uint32_t hash_settings(const tocsin_draft_tag *tag) {
    uint64_t hash = 0;
    for (const tocsin_draft_attribute *attribute = tag->attributes; attribute; attribute = attribute->next)
        if (attribute->saved)
            hash += tocsin_hash_pair(hash_of(attribute->name), hash_of(attribute->saved));
    return (uint32_t)hash;
}

static uint32_t hash_whole(const tocsin_draft_tag *tag) {
    uint64_t hash = tocsin_hash_pair(tag->element, tag->text_hash) + hash_settings(tag);
    for (const tocsin_draft_tag *child = tag->children; child; child = child->next)
        if (!child->is_new)
            hash = tocsin_hash_pair(hash, hash_whole(child));
    return (uint32_t)hash | 1;
}

static uint32_t hash_content(const tocsin_draft_tag *tag) {
    for (const tocsin_draft_tag *child = tag->children; child; child = child->next)
        if (child->element == TOCSIN_ELEMENT_FILE)
            return child->text_hash;
    return tag->text_hash || !tag->attributes ? tag->text_hash : hash_of(tag->attributes->saved);
}

static bool list_siblings(const tocsin_draft_tag *parent, tocsin_part_kind kind, sibling_list *list) {
    const char *naming = kind.element == TOCSIN_ELEMENT_CUE ? "label" : "name";
    for (const tocsin_draft_tag *tag = parent->children; tag; tag = tag->next) {
        if (!tocsin_part_kinds_match(tocsin_draft_tag_kind(tag), kind) || tag->is_new)
            continue;
        const sibling one = {
            {hash_whole(tag), hash_of(saved_value(tag, naming)), hash_content(tag), hash_settings(tag)}, tag, NULL};
        if (!TOCSIN_PUSH(NULL, *list, one))
            return false;
    }
    return true;
}

/* ---- Writing ---- */

static bool write_levels(const tocsin_draft_tag *tag, tocsin_byte_array *outline) {
    if (!tag->parent || !tag->parent->parent)
        return true;
    if (!write_levels(tag->parent, outline))
        return false;
    if (tag->element == TOCSIN_ELEMENT_CUE && saved_value(tag, "id"))
        return true;
    sibling_list list = {0};
    const bool has_room =
        list_siblings(tag->parent, tocsin_draft_tag_kind(tag), &list) &&
        TOCSIN_RESERVE(NULL, *outline, outline->count + list.count * ELEMENT_DIGITS + TOCSIN_NUMBER_BYTES);
    if (has_room) {
        size_t place = 0;
        while (place < list.count && list.items[place].tag != tag)
            place++;
        outline->count += (size_t)snprintf(outline->items + outline->count, TOCSIN_NUMBER_BYTES, "%zu:", place);
        for (size_t i = 0; i < list.count * TRAIT_COUNT; i++, outline->count += TRAIT_DIGITS)
            snprintf(outline->items + outline->count, TRAIT_DIGITS + 1, "%08x",
                     (unsigned)list.items[i / TRAIT_COUNT].traits[i % TRAIT_COUNT]);
        outline->items[outline->count++] = '/';
    }
    TOCSIN_ARRAY_FREE(NULL, list);
    return has_room;
}

bool tocsin_outline_write(const tocsin_draft_tag *tag, tocsin_byte_array *outline) {
    return write_levels(tag, outline) && TOCSIN_PUSH(NULL, *outline, '\0');
}

/* ---- Following ---- */

static bool read_level(const char **outline, size_t *place, sibling_list *list) {
    char *at = NULL;
    *place = strtoul(*outline, &at, 10);
    const size_t length = strcspn(at, "/");
    if (*at != ':' || !at[length])
        return false;
    *outline = at++ + length + 1;
    for (size_t i = 0; i < (length - 1) / ELEMENT_DIGITS; i++) {
        sibling one = {0};
        for (size_t k = 0; k < TRAIT_COUNT; k++, at += TRAIT_DIGITS) {
            char digits[TRAIT_DIGITS + 1] = "";
            memcpy(digits, at, TRAIT_DIGITS);
            one.traits[k] = (uint32_t)strtoul(digits, NULL, 16);
        }
        if (!TOCSIN_PUSH(NULL, *list, one))
            return false;
    }
    return *place < list->count;
}

static void pair_by(trait by, sibling *old, sibling *now) {
    if (!old->twin && !now->twin && old->traits[by] && old->traits[by] == now->traits[by]) {
        old->twin = now;
        now->twin = old;
    }
}

static size_t count_unpaired(const sibling_list *list) {
    size_t count = 0;
    for (size_t i = 0; i < list->count; i++)
        count += !list->items[i].twin;
    return count;
}

static size_t count_alike(const sibling_list *list, trait by, const sibling *sought) {
    size_t count = 0;
    for (size_t i = 0; sought->traits[by] && i < list->count; i++)
        count += !list->items[i].twin && list->items[i].traits[by] == sought->traits[by];
    return count;
}

static const tocsin_draft_tag *find_twin(sibling_list *old, size_t place, sibling_list *now) {
    const sibling *sought = &old->items[place];
    for (trait by = 0; by < TRAIT_SETTINGS && !sought->twin; by++) {
        /* If a look-alike has come or gone, a guess could put an edit on the wrong one. It waits until they differ. */
        const size_t alike = count_alike(now, by, sought);
        if (old->count != now->count && alike && alike != count_alike(old, by, sought))
            return NULL;
        /* Of several that are alike, each keeps its place if none has come or gone. */
        for (size_t i = 0; old->count == now->count && i < old->count; i++)
            pair_by(by, &old->items[i], &now->items[i]);
        for (size_t i = 0; i < old->count; i++)
            for (size_t k = 0; k < now->count && !old->items[i].twin; k++)
                pair_by(by, &old->items[i], &now->items[k]);
    }
    if (sought->twin)
        return sought->twin->tag;
    /* If all else is as it was, this one has been rewritten where it stands, as when a layer's file is renamed. But
     * another file with other settings too is a replacement. */
    const sibling *same_place = old->count == now->count ? &now->items[place] : NULL;
    if (!same_place || same_place->twin || count_unpaired(old) != 1)
        return NULL;
    const tocsin_element element = same_place->tag->element;
    const bool plays_files = element == TOCSIN_ELEMENT_FILE || element == TOCSIN_ELEMENT_LAYER;
    return plays_files && same_place->traits[TRAIT_SETTINGS] != sought->traits[TRAIT_SETTINGS] ? NULL : same_place->tag;
}

static const tocsin_draft_tag *follow_level(const char **outline, const tocsin_draft_tag *parent, tocsin_part_kind kind,
                                            uint32_t *number) {
    sibling_list old = {0}, now = {0};
    size_t place = 0;
    const bool is_listed = read_level(outline, &place, &old) && list_siblings(parent, kind, &now);
    const tocsin_draft_tag *tag = is_listed ? find_twin(&old, place, &now) : NULL;
    for (size_t i = 0; i < now.count; i++)
        if (now.items[i].tag == tag)
            *number = kind.element == TOCSIN_ELEMENT_CUE ? now.items[i].tag->cue_id : (uint32_t)i;
    TOCSIN_ARRAY_FREE(NULL, old);
    TOCSIN_ARRAY_FREE(NULL, now);
    return tag;
}

bool tocsin_outline_follow(const char *outline, const tocsin_draft_tag *definition, const char *part,
                           char found[TOCSIN_PART_BYTES]) {
    const tocsin_draft_tag *tag = definition;
    size_t length = 0;
    tocsin_part_kind kind;
    *found = '\0';
    for (uint32_t number = 0; tag && length < TOCSIN_PART_BYTES && tocsin_part_step(&part, &kind, &number);) {
        if (*outline)
            tag = follow_level(&outline, tag, kind, &number);
        length += (size_t)snprintf(found + length, TOCSIN_PART_BYTES - length, "%s%.*s:%lu", length ? "/" : "",
                                   (int)kind.tag.length, kind.tag.text, (unsigned long)number);
    }
    return tag && length < TOCSIN_PART_BYTES;
}

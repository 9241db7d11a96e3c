/* The moments at which the animations of art/actors and art/variants sound. */
#include "base/map.h"
#include "base/text.h"
#include "formats/zero_ad/mod.h"

#include <string.h>

enum {
    MOST_INCLUDE_DEPTH = 32,
    MOST_ENTRIES = 4096, /* timed animations and includes of one file, with those of the files that it includes */
};

/* A timed animation, or an included variant file. */
typedef struct entry {
    struct entry *next;
    struct art_file *included;
    const char *name, *clip;
    double fraction;
    tocsin_location where;
} entry;

typedef struct art_file {
    const tocsin_file *file;
    entry *entries;
    const struct art_file *last_walked_for;
    bool open;
} art_file;

typedef struct art_reader {
    const tocsin_mod *mod;
    tocsin_source *source;
    tocsin_map variants; /* by path below art/variants */
    entry **link;
    size_t walked;
} art_reader;

static void add_entry(art_reader *reader, entry made) {
    *reader->link = tocsin_arena_copy(tocsin_source_scratch(reader->source), &made, 1, sizeof made);
    if (*reader->link)
        reader->link = &(*reader->link)->next;
}

static void read_animation(art_reader *reader, const tocsin_tag *tag) {
    tocsin_source *source = reader->source;
    const char *attribute = tocsin_tag_attribute(tag, "sound") ? "sound" : "event";
    const char *time = tocsin_tag_attribute(tag, attribute), *name = tocsin_tag_attribute(tag, "name");
    const char *clip = tocsin_tag_attribute(tag, "file");
    double fraction = 0;
    if (time && *time && name && *name && tocsin_tag_number(source, tag, attribute, time, &fraction))
        add_entry(reader, (entry){.name = TOCSIN_JOIN(source, name),
                                  .clip = TOCSIN_JOIN(source, clip ? clip : ""),
                                  .fraction = TOCSIN_CLAMP(fraction, 0, 1),
                                  .where = tag->where});
}

static void collect(art_reader *reader, const tocsin_tag *tag) {
    const char *path = tocsin_name_compare(tag->name, "variant") == 0 ? tocsin_tag_attribute(tag, "file") : NULL;
    art_file *included = path ? tocsin_map_get(&reader->variants, path) : NULL;
    if (included)
        add_entry(reader, (entry){.included = included, .where = tag->where});
    if (tocsin_name_compare(tag->name, "animation") == 0)
        read_animation(reader, tag);
    for (const tocsin_tag *child = tag->children; child; child = child->next)
        collect(reader, child);
}

static void read_art(art_reader *reader, art_file *art) {
    static const char *const roots[] = {"actor", "variant", "qualitylevels", NULL};
    static const char *const kept[] = {"variant", "group", "animation", "animations", "actor", "inline", NULL};
    static const tocsin_document_kind kind = {.roots = roots, .filtered_depth = UINT32_MAX, .kept = kept};
    tocsin_arena arena = {.context = *tocsin_source_context(reader->source)};
    const tocsin_tag *root = tocsin_document_read(reader->mod->parser, art->file, &kind, &arena, NULL);
    reader->link = &art->entries;
    if (root)
        collect(reader, root);
    tocsin_arena_free(&arena);
}

/* The first animation of a name gets the short name. A later one that sounds at another time is told by its clip. */
static void define_animation(const art_reader *reader, const art_file *owner, const entry *timed) {
    tocsin_source *source = reader->source;
    const char *path = tocsin_mod_path_in(reader->mod, "art/", owner->file);
    const char *name = TOCSIN_JOIN(source, path, ":", timed->name);
    const tocsin_node *first = tocsin_source_find(source, TOCSIN_THIS_SOURCE, TOCSIN_ELEMENT_ANIMATION, name);
    if (first) {
        const tocsin_setting *at = first->children ? tocsin_node_get(first->children, TOCSIN_KEY_FRACTION) : NULL;
        if (!at || (float)at->value.number == (float)timed->fraction)
            return;
        name = TOCSIN_JOIN(source, name, ":", timed->clip);
        if (tocsin_source_find(source, TOCSIN_THIS_SOURCE, TOCSIN_ELEMENT_ANIMATION, name))
            return;
    }
    tocsin_node *animation = tocsin_source_define(source, TOCSIN_ELEMENT_ANIMATION, name, timed->where);
    tocsin_node *mark = tocsin_node_add(source, animation, TOCSIN_ELEMENT_MARK, NULL, TOCSIN_NOWHERE);
    tocsin_node_set_number(source, mark, TOCSIN_KEY_FRACTION, timed->fraction, TOCSIN_NOWHERE);
    tocsin_node_set(source, mark, TOCSIN_KEY_ACTION, timed->name, TOCSIN_NOWHERE);
}

/* False once a mistake has been reported. */
static bool walk(art_reader *reader, const art_file *owner, art_file *art, uint32_t depth) {
    bool sound = true;
    art->last_walked_for = owner;
    art->open = true;
    for (const entry *each = art->entries; each && sound; each = each->next) {
        if (++reader->walked > MOST_ENTRIES || depth > MOST_INCLUDE_DEPTH) {
            tocsin_source_report(reader->source, TOCSIN_SEVERITY_ERROR, each->where,
                                 "%s has more than %d timed animations and variant files, or nests those over %d deep",
                                 owner->file->path, MOST_ENTRIES, MOST_INCLUDE_DEPTH);
            sound = false;
        } else if (!each->included) {
            define_animation(reader, owner, each);
        } else if (each->included->open) {
            if (each->included == owner)
                tocsin_source_report(reader->source, TOCSIN_SEVERITY_ERROR, each->where, "%s includes itself",
                                     owner->file->path);
        } else if (each->included->last_walked_for != owner) {
            sound = walk(reader, owner, each->included, depth + 1);
        }
    }
    art->open = false;
    return sound;
}

void tocsin_mod_read_animations(const tocsin_mod *mod) {
    tocsin_source *source = mod->source;
    size_t own_variants = 0, variant_count = 0, actor_count = 0;
    tocsin_mod_list(mod, TOCSIN_THIS_SOURCE, "art/variants/", &own_variants);
    /* A mod's variant may be included by any actor under it. */
    const tocsin_reach reach = own_variants ? TOCSIN_WITH_EARLIER : TOCSIN_THIS_SOURCE;
    const tocsin_file *const *actors = tocsin_mod_list(mod, reach, "art/actors/", &actor_count);
    if (!own_variants && !actor_count)
        return;
    const tocsin_file *const *variants = tocsin_mod_list(mod, TOCSIN_WITH_EARLIER, "art/variants/", &variant_count);
    const size_t count = variant_count + actor_count;
    art_file *files = tocsin_arena_allocate(tocsin_source_scratch(source), count, sizeof *files);
    if (!files)
        return;

    art_reader reader = {.mod = mod, .source = source};
    for (size_t i = 0; i < count; i++) {
        files[i].file = i < variant_count ? variants[i] : actors[i - variant_count];
        if (i < variant_count && !tocsin_map_put(tocsin_source_context(source), &reader.variants,
                                                 tocsin_mod_path_in(mod, "art/variants/", variants[i]), &files[i]))
            tocsin_source_out_of_memory(source);
    }
    for (size_t i = 0; i < count; i++)
        read_art(&reader, &files[i]);
    for (size_t i = own_variants ? 0 : variant_count; i < count; i++) {
        reader.walked = 0;
        walk(&reader, &files[i], &files[i], 0);
    }
    tocsin_map_free(tocsin_source_context(source), &reader.variants);
}

/* Entity templates, which become actors. A template keeps its parents as the actor's, so that a mod's change to one
 * reaches those below it. Actors can only add to what they inherit, so a template under a `replace` or `disable` is
 * written out whole instead. */
#include "base/text.h"
#include "formats/zero_ad/placeholders.h"

#include <string.h>

#define TEMPLATES "simulation/templates/"

enum {
    MOST_PARENTS = 16,
    MOST_LAYERS = 256, /* a template and all that it inherits, each counted as often as it is reached */
};

typedef struct entity {
    const char *name;
    const tocsin_tag *root;
    bool is_own;                /* of this source, and not of one under it */
    bool is_mixin;              /* is laid over another template, and so must bring no fallbacks */
    bool visited, open, remade; /* `open` while its parents are being resolved */
    bool takes_away;            /* it, or anything that it inherits */
    uint32_t layers;
    uint32_t parent_count;
    struct entity *parents[MOST_PARENTS]; /* the weakest first */
} entity;

/* What a stack of templates comes to. */
typedef struct table {
    tocsin_map events;                            /* to the element that holds, or to a disabled one */
    const char *traits[TOCSIN_MOST_PLACEHOLDERS]; /* what Identity gives for each placeholder */
} table;

typedef struct template_reader {
    const tocsin_mod *mod;
    tocsin_source *source;
    const tocsin_context *context;
    tocsin_map entities;
    tocsin_placeholders placeholders;
    size_t missing_parents;
} template_reader;

static void put(const template_reader *reader, tocsin_map *map, const char *name, const void *value) {
    if (!tocsin_map_put(reader->context, map, name, value))
        tocsin_source_out_of_memory(reader->source);
}

static bool is_disabled(const tocsin_tag *tag) {
    return tocsin_tag_attribute(tag, "disable") != NULL;
}

static bool discards_inherited(const tocsin_tag *tag) {
    return is_disabled(tag) || tocsin_tag_attribute(tag, "replace");
}

/* Whether a template drops what it inherits of a component, which `filtered` does to those that it does not name. */
static bool drops(const tocsin_tag *root, const char *component) {
    const tocsin_tag *tag = tocsin_tag_child(root, component);
    return discards_inherited(root) || discards_inherited(tag) || (!tag && tocsin_tag_attribute(root, "filtered"));
}

static const tocsin_tag *sound_groups(const tocsin_tag *root) {
    const tocsin_tag *sound = tocsin_tag_child(root, "Sound");
    return is_disabled(sound) ? NULL : tocsin_tag_child(sound, "SoundGroups");
}

static const tocsin_tag *first_event(const tocsin_tag *root) {
    const tocsin_tag *groups = sound_groups(root);
    return groups && !is_disabled(groups) ? groups->children : NULL;
}

static bool drops_events(const tocsin_tag *root) {
    return drops(root, "Sound") || discards_inherited(sound_groups(root));
}

static const tocsin_tag *trait_tag(const tocsin_tag *root, const char *trait) {
    return tocsin_tag_child(tocsin_tag_child(root, "Identity"), trait);
}

static bool drops_trait(const tocsin_tag *root, const char *trait) {
    return drops(root, "Identity") || is_disabled(trait_tag(root, trait));
}

/* The first word that does not take an inherited one away, or NULL. */
static const char *trait_value(tocsin_source *source, const tocsin_tag *root, const char *trait) {
    const tocsin_tag *tag = trait_tag(root, trait);
    for (const char *word = tag && !is_disabled(tag) ? tag->text : ""; *word; word += tocsin_blank_bytes(word)) {
        size_t length = 0;
        while (word[length] && !tocsin_blank_bytes(word + length))
            length++;
        if (length && *word != '-')
            return tocsin_foreign_text(source, word, length);
        word += length;
    }
    return NULL;
}

/* ---- Inheritance ---- */

static entity *find_parent(const template_reader *reader, const char *name) {
    static const char *const folders[] = {"special/filter/", "mixins/", ""};
    entity *parent = NULL;
    for (size_t i = 0; !parent && i < TOCSIN_COUNT(folders); i++)
        parent = tocsin_map_get(&reader->entities, TOCSIN_JOIN(reader->source, folders[i], name));
    return parent;
}

static void resolve(template_reader *reader, entity *child, uint32_t depth);

static void add_parent(template_reader *reader, entity *child, const char *name, uint32_t depth) {
    tocsin_source *source = reader->source;
    const tocsin_location where = child->root->where;
    entity *parent = find_parent(reader, name);
    if (!parent) {
        /* A mod that is opened without the game under it has hundreds of these. */
        if (!reader->missing_parents++)
            tocsin_source_report(source, TOCSIN_SEVERITY_WARNING, where,
                                 "there is no template \"%s\" to inherit from: load the mod that has it first", name);
        else
            tocsin_source_note(source, where, "there is no template \"%s\" to inherit from", name);
        return;
    }
    if (depth < MOST_LAYERS)
        resolve(reader, parent, depth + 1);
    if (parent->open) {
        tocsin_source_report(source, TOCSIN_SEVERITY_ERROR, where, "\"%s\" inherits from itself, through \"%s\"",
                             child->name, parent->name);
    } else if (!parent->visited || child->parent_count == MOST_PARENTS ||
               child->layers + parent->layers > MOST_LAYERS) {
        tocsin_source_report(source, TOCSIN_SEVERITY_ERROR, where,
                             "\"%s\" has more than %d parents, or inherits from more than %d templates in all",
                             child->name, MOST_PARENTS, MOST_LAYERS);
    } else {
        child->parents[child->parent_count++] = parent;
        child->layers += parent->layers;
        child->takes_away |= parent->takes_away;
        child->remade |= parent->remade;
    }
}

static void resolve(template_reader *reader, entity *child, uint32_t depth) {
    if (child->visited)
        return;
    child->visited = child->open = true;
    child->layers = 1;
    child->takes_away = drops_events(child->root);
    for (size_t i = 0; i < reader->placeholders.count; i++)
        child->takes_away |= drops_trait(child->root, reader->placeholders.keys[i]);

    /* In `a|b`, a is laid over b. */
    const char *list = tocsin_tag_attribute(child->root, "parent");
    for (size_t end = list ? strlen(list) : 0; end;) {
        size_t start = end;
        while (start && list[start - 1] != '|' && !tocsin_is_blank(list[start - 1]))
            start--;
        if (start < end)
            add_parent(reader, child, tocsin_foreign_text(reader->source, list + start, end - start), depth);
        end = start ? start - 1 : 0;
    }
    child->open = false;
}

static void apply(const template_reader *reader, table *result, const entity *layer, bool with_parents) {
    for (uint32_t i = 0; with_parents && i < layer->parent_count; i++)
        apply(reader, result, layer->parents[i], true);
    if (drops_events(layer->root))
        tocsin_map_free(reader->context, &result->events);
    for (const tocsin_tag *event = first_event(layer->root); event; event = event->next)
        put(reader, &result->events, event->name, event);
    for (size_t i = 0; i < reader->placeholders.count; i++) {
        const char *key = reader->placeholders.keys[i], *value = trait_value(reader->source, layer->root, key);
        if (value || drops_trait(layer->root, key))
            result->traits[i] = value;
    }
}

/* ---- Actors ---- */

static void add_action(tocsin_source *source, tocsin_node *actor, const tocsin_tag *event, const char *group,
                       const char *when) {
    tocsin_node *on = tocsin_node_add(source, actor, TOCSIN_ELEMENT_ON, NULL, event->where);
    tocsin_node_set(source, on, TOCSIN_KEY_ACTION, event->name, TOCSIN_NOWHERE);
    if (when)
        tocsin_node_set(source, on, TOCSIN_KEY_WHEN, when, TOCSIN_NOWHERE);
    if (group)
        tocsin_node_set(source, on, TOCSIN_KEY_PLAY, group, TOCSIN_NOWHERE);
}

static void add_event(template_reader *reader, tocsin_node *actor, const tocsin_tag *event) {
    tocsin_source *source = reader->source;
    const bool silent = is_disabled(event) || !*event->text;
    const tocsin_name_pattern *expanded = silent ? NULL : tocsin_placeholders_expand(&reader->placeholders, event);
    if (expanded && expanded->names) {
        /* Hides what is inherited, for the conditions that have no voice. */
        add_action(source, actor, event, NULL, NULL);
        for (const tocsin_filled_name *each = expanded->names; each; each = each->next)
            add_action(source, actor, event, each->group, each->when);
    } else if (!silent && tocsin_source_find(source, TOCSIN_WITH_EARLIER, TOCSIN_ELEMENT_GROUP, event->text)) {
        add_action(source, actor, event, event->text, NULL);
    } else {
        if (!silent)
            tocsin_source_flaw(source, event->where, "there is no sound group \"%s\"", event->text);
        add_action(source, actor, event, NULL, NULL);
    }
}

static void define_actor(template_reader *reader, const entity *defined) {
    tocsin_source *source = reader->source;
    tocsin_node *actor = tocsin_source_define(source, TOCSIN_ELEMENT_ACTOR, defined->name, defined->root->where);
    const bool inherits = defined->parent_count && !defined->takes_away;
    const char *parents = "", *conditions = "";
    for (uint32_t i = 0; inherits && i < defined->parent_count; i++)
        parents = TOCSIN_JOIN(source, parents, i ? " " : "", defined->parents[i]->name);
    if (inherits)
        tocsin_node_set(source, actor, TOCSIN_KEY_PARENTS, parents, TOCSIN_NOWHERE);

    table result = {0};
    apply(reader, &result, defined, !inherits);
    for (size_t i = 0; i < reader->placeholders.count; i++) {
        const char *key = reader->placeholders.keys[i], *value = result.traits[i];
        if (!value && !inherits && !defined->is_mixin)
            value = tocsin_placeholder_fallback(key);
        if (value)
            conditions = TOCSIN_JOIN(source, conditions, *conditions ? " " : "", key, "=", value);
    }
    if (*conditions)
        tocsin_node_set(source, actor, TOCSIN_KEY_CONDITIONS, conditions, TOCSIN_NOWHERE);
    for (size_t i = 0; i < result.events.capacity; i++)
        if (result.events.slots[i].value)
            add_event(reader, actor, result.events.slots[i].value);
    tocsin_map_free(reader->context, &result.events);
}

static void read_entity(template_reader *reader, const tocsin_file *file, entity *result) {
    static const char *const roots[] = {"Entity", NULL}, *const kept[] = {"Sound", "Identity", NULL};
    static const tocsin_document_kind kind = {.roots = roots, .filtered_depth = 1, .kept = kept};
    tocsin_source *source = reader->source;
    result->root = tocsin_document_read(reader->mod->parser, file, &kind, tocsin_source_scratch(source), NULL);
    if (!result->root)
        return;
    const char *path = tocsin_mod_path_in(reader->mod, TEMPLATES, file);
    result->name = tocsin_foreign_text(source, path, strlen(path) - strlen(".xml"));
    result->is_mixin = tocsin_name_starts(path, "mixins/") || tocsin_name_starts(path, "special/filter/");
    result->is_own = tocsin_source_find_file(source, TOCSIN_THIS_SOURCE, file->path) != NULL;
    put(reader, &reader->entities, result->name, result);
}

/* Of the templates of this source, or else of those under it. */
static void add_placeholders(template_reader *reader, const entity *entities, size_t count, bool of_own) {
    for (const entity *each = entities; each < entities + count; each++)
        for (const tocsin_tag *event = first_event(each->root); event && each->is_own == of_own; event = event->next)
            tocsin_placeholders_add(&reader->placeholders, event);
}

/* A mod that brings a language changes what the placeholders of the templates under it stand for. One that brings a
 * placeholder needs its value from each of them. */
static void take_over_affected(template_reader *reader, entity *entities, size_t count) {
    add_placeholders(reader, entities, count, false);
    const size_t earlier_count = reader->placeholders.count;
    add_placeholders(reader, entities, count, true);
    for (entity *each = entities; each < entities + count; each++) {
        each->is_own |= reader->placeholders.count > earlier_count;
        for (const tocsin_tag *event = first_event(each->root); event && !each->is_own; event = event->next) {
            const tocsin_name_pattern *expanded = tocsin_placeholders_expand(&reader->placeholders, event);
            each->is_own = expanded && expanded->has_own_group;
        }
        each->remade = each->is_own;
    }
}

void tocsin_mod_read_templates(const tocsin_mod *mod) {
    template_reader reader = {.mod = mod,
                              .source = mod->source,
                              .context = tocsin_source_context(mod->source),
                              .placeholders = tocsin_placeholders_start(mod)};
    size_t count = 0;
    const tocsin_file *const *files = tocsin_mod_list(mod, TOCSIN_WITH_EARLIER, TEMPLATES, &count);
    entity *entities =
        count ? tocsin_arena_allocate(tocsin_source_scratch(mod->source), count, sizeof *entities) : NULL;
    if (!entities)
        return;
    for (size_t i = 0; i < count; i++)
        read_entity(&reader, files[i], &entities[i]);
    take_over_affected(&reader, entities, count);
    for (entity *each = entities; each < entities + count; each++) {
        if (!each->root)
            continue;
        resolve(&reader, each, 0);
        if (each->is_own || (each->remade && each->takes_away))
            define_actor(&reader, each);
    }
    tocsin_map_free(reader.context, &reader.entities);
    tocsin_placeholders_free(&reader.placeholders);
}

/* Turns a dat's sounds, graphics, units and terrains into groups, animations and actors. */
#include "formats/genie/install.h"

#include <stdio.h>

enum {
    MOST_DELTA_DEPTH = 4,
    BUILDING_TYPE = 80,
    VILLAGER_CLASS = 4,
    BEAST_CLASS = 10,
    DEER_UNIT = 65,
    PREY_ACTION = 11,
    ANY = -2,
};

static const char *const slot_actions[TOCSIN_GENIE_SLOT_COUNT] = {"select", "move",    "attack", "trained",
                                                                  "placed", "damaged", "die",    "transform"};

/* A job is known by a task, which may name its target by class or by unit; so a mod's own villagers have jobs too. */
static const struct job {
    const char *when;
    int16_t action, target_class, target_unit;
} jobs[] = {
    {"job=builder", 101, ANY, ANY}, {"job=repairer", 106, ANY, ANY}, {"job=lumberjack", 110, 15, ANY},
    {"job=stone_miner", 5, 8, 102}, {"job=gold_miner", 5, 32, 66},   {"job=farmer", 5, 49, 50},
    {"job=forager", 5, 7, 59},      {"job=shepherd", 110, 58, 594},  {"job=hunter", 110, 9, DEER_UNIT},
    {"job=fisher", 5, 33, ANY},
};

typedef struct graphic_state {
    bool visited, audible; /* `audible` stays false until the visit is over, which breaks cycles */
    uint8_t depth;         /* of the deltas under it */
    uint32_t included_by;  /* the last graphic that includes it at every angle, plus 1 */
} graphic_state;

typedef struct unit_state {
    tocsin_node *actor;
    bool hunts;
} unit_state;

typedef enum sound_use {
    USED_BY_GRAPHIC = 1,
    USED_BY_UNIT = 2,
    USED_BY_TERRAIN = 4,
} sound_use;

typedef struct world {
    const tocsin_genie_install *install;
    tocsin_genie_dat *dat;
    uint8_t *sound_uses;
    graphic_state *graphics;
    unit_state *units;
    const tocsin_genie_unit *(*workers)[TOCSIN_COUNT(jobs)]; /* by task-swap group and job */
    tocsin_genie_name group;
} world;

/* The group of a sound, until the next call; or NULL if there is no such sound. */
static const char *use_sound(world *all, int32_t id, sound_use use) {
    if (id < 0 || (size_t)id >= all->dat->sounds.count || !all->dat->sounds.items[id].count)
        return NULL;
    all->sound_uses[id] |= (uint8_t)use;
    all->group = tocsin_genie_numbered("sound/", (uint32_t)id, "");
    return all->group.text;
}

static void set_number(const world *all, tocsin_node *node, tocsin_key key, double number) {
    tocsin_node_set_number(all->install->source, node, key, number, TOCSIN_NOWHERE);
}

static tocsin_node *define_numbered(const world *all, tocsin_element element, const char *prefix, size_t id) {
    const tocsin_genie_name name = tocsin_genie_numbered(prefix, (uint32_t)id, "");
    return tocsin_genie_define(all->install, element, name.text);
}

static void define_animation(world *all, uint32_t id) {
    const tocsin_genie_graphic *graphic = &all->dat->graphics.items[id];
    tocsin_source *source = all->install->source;
    tocsin_node *animation = define_numbered(all, TOCSIN_ELEMENT_ANIMATION, "graphic/", id);
    set_number(all, animation, TOCSIN_KEY_FRAMES, TOCSIN_MAX(graphic->frames, 1));
    if (graphic->angles > 1)
        set_number(all, animation, TOCSIN_KEY_FACINGS, graphic->angles);
    tocsin_genie_set(all->install, animation, TOCSIN_KEY_PLAY, use_sound(all, graphic->sound, USED_BY_GRAPHIC));
    for (uint32_t i = 0; i < graphic->cues.count; i++) {
        const tocsin_genie_cue cue = all->dat->cues.items[graphic->cues.first + i];
        const char *group = use_sound(all, cue.sound, USED_BY_GRAPHIC);
        if (!group)
            continue;
        tocsin_node *mark = tocsin_node_add(source, animation, TOCSIN_ELEMENT_MARK, NULL, TOCSIN_NOWHERE);
        set_number(all, mark, TOCSIN_KEY_FRAME, TOCSIN_MIN(cue.frame, TOCSIN_MAX(graphic->frames, 1)));
        if (cue.angle >= 0)
            set_number(all, mark, TOCSIN_KEY_FACING, cue.angle);
        tocsin_genie_set(all->install, mark, TOCSIN_KEY_PLAY, group);
    }
    for (uint32_t i = 0; i < graphic->deltas.count; i++) {
        const tocsin_genie_delta delta = all->dat->deltas.items[graphic->deltas.first + i];
        /* A burning house is a dozen of one flame. */
        if (all->graphics[delta.graphic].included_by == id + 1)
            continue;
        tocsin_node *include = tocsin_node_add(source, animation, TOCSIN_ELEMENT_INCLUDE, NULL, TOCSIN_NOWHERE);
        const tocsin_genie_name name = tocsin_genie_numbered("graphic/", (uint32_t)delta.graphic, "");
        tocsin_genie_set(all->install, include, TOCSIN_KEY_ANIMATION, name.text);
        if (delta.angle >= 0)
            set_number(all, include, TOCSIN_KEY_FACING, delta.angle);
        else
            all->graphics[delta.graphic].included_by = id + 1;
    }
}

/* Learns whether a graphic makes any sound, and keeps only the deltas that do. */
static void visit_graphic(world *all, uint32_t id, int depth) {
    graphic_state *state = &all->graphics[id];
    tocsin_genie_graphic *graphic = &all->dat->graphics.items[id];
    if (state->visited || depth > MOST_DELTA_DEPTH)
        return;
    state->visited = true;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < graphic->deltas.count; i++) {
        const tocsin_genie_delta delta = all->dat->deltas.items[graphic->deltas.first + i];
        if ((size_t)delta.graphic >= all->dat->graphics.count || delta.angle >= TOCSIN_MAX(graphic->angles, 1))
            continue;
        visit_graphic(all, (uint32_t)delta.graphic, depth + 1);
        const graphic_state *under = &all->graphics[delta.graphic];
        if (under->audible && under->depth < MOST_DELTA_DEPTH) {
            all->dat->deltas.items[graphic->deltas.first + kept++] = delta;
            state->depth = (uint8_t)TOCSIN_MAX(state->depth, under->depth + 1);
        }
    }
    graphic->deltas.count = kept;
    state->audible = kept || graphic->cues.count || graphic->sound >= 0;
}

static void study_task(world *all, tocsin_genie_task task) {
    if (task.unit >= all->dat->units.count)
        return;
    const tocsin_genie_unit *unit = &all->dat->units.items[task.unit];
    /* Boars share the wolves' class, but do not go for deer. */
    if (unit->class_id == BEAST_CLASS && (task.action == PREY_ACTION || task.target_unit == DEER_UNIT))
        all->units[task.unit].hunts = true;
    for (size_t i = 0; unit->swap_group && i < TOCSIN_COUNT(jobs); i++) {
        const bool targets = jobs[i].target_class == ANY || jobs[i].target_class == task.target_class ||
                             jobs[i].target_unit == task.target_unit;
        if (task.action == jobs[i].action && targets && !all->workers[unit->swap_group][i])
            all->workers[unit->swap_group][i] = unit;
    }
}

static void define_unit(world *all, size_t id) {
    const tocsin_genie_unit *unit = &all->dat->units.items[id];
    tocsin_node *actor = all->units[id].actor = define_numbered(all, TOCSIN_ELEMENT_ACTOR, "unit/", id);
    tocsin_genie_set(all->install, actor, TOCSIN_KEY_CONDITIONS,
                     unit->type == BUILDING_TYPE        ? "kind=building"
                     : unit->class_id == VILLAGER_CLASS ? "kind=villager"
                     : all->units[id].hunts             ? "kind=predator"
                                                        : NULL);
    for (size_t slot = 0; slot < TOCSIN_GENIE_SLOT_COUNT; slot++) {
        const char *group = use_sound(all, unit->sounds[slot], USED_BY_UNIT);
        if (group)
            tocsin_genie_add_action(all->install, actor, slot_actions[slot], NULL, group);
    }
    for (size_t i = 0; i < TOCSIN_COUNT(jobs); i++) {
        const tocsin_genie_unit *worker = all->workers[unit->swap_group][i];
        if (worker)
            tocsin_genie_add_action(all->install, actor, "work", jobs[i].when,
                                    use_sound(all, worker->sounds[TOCSIN_GENIE_ATTACK], USED_BY_UNIT));
    }
}

static void define_units(world *all) {
    const tocsin_genie_dat *dat = all->dat;
    for (size_t i = 0; i < dat->tasks.count; i++)
        study_task(all, dat->tasks.items[i]);
    for (size_t id = 0; id < dat->units.count; id++)
        if (dat->units.items[id].type)
            define_unit(all, id);
    for (size_t i = 0; i < dat->variants.count; i++) {
        const tocsin_genie_variant variant = dat->variants.items[i];
        const tocsin_genie_name when = tocsin_genie_numbered("civ=", variant.civilisation, "");
        tocsin_genie_add_action(all->install, all->units[variant.unit].actor, slot_actions[variant.slot], when.text,
                                use_sound(all, variant.sound, USED_BY_UNIT));
    }
}

/* Ambience is in loose files, which go by the item's name. */
static const char *terrain_path(const world *all, const tocsin_genie_item *item, tocsin_genie_name *path) {
    char name[sizeof item->name] = {0};
    for (size_t i = 0; item->name[i]; i++) {
        const char c = item->name[i];
        const bool plain = (c >= '0' && c <= '9') || ((c | 32) >= 'a' && (c | 32) <= 'z') || c == '-' ||
                           (i > 0 && item->name[i + 1] && (c == '.' || c == ' '));
        name[i] = (char)(plain ? c : '_');
    }
    snprintf(path->text, sizeof path->text, "Sound/terrain/%s", *name ? name : "none.wav");
    const tocsin_file *file = tocsin_genie_find(all->install, path->text);
    return file ? file->path : item->resource < 0 ? path->text : NULL;
}

static void define_sound(world *all, size_t id) {
    const bool is_ambience = all->sound_uses[id] & USED_BY_TERRAIN;
    const tocsin_genie_span items = all->dat->sounds.items[id];
    tocsin_node *group = define_numbered(all, TOCSIN_ELEMENT_GROUP, "sound/", id);
    tocsin_genie_set(all->install, group, TOCSIN_KEY_CLASS,
                     all->sound_uses[id] == USED_BY_GRAPHIC ? "genie/world" : "genie");
    for (uint32_t i = 0; i < items.count; i++) {
        const tocsin_genie_item *item = &all->dat->items.items[items.first + i];
        const tocsin_genie_name archived = tocsin_genie_numbered("", (uint32_t)item->resource, ".wav");
        const tocsin_genie_name when = tocsin_genie_numbered("civ=", (uint16_t)item->civilisation, "");
        tocsin_genie_name room;
        const bool is_loose =
            item->resource < 0 ||
            (is_ambience && !tocsin_source_find_file(all->install->source, TOCSIN_WITH_EARLIER, archived.text));
        const char *loose = is_loose ? terrain_path(all, item, &room) : NULL;
        tocsin_node *file = tocsin_genie_add_file(all->install, group, loose ? loose : archived.text,
                                                  item->civilisation >= 0 ? when.text : NULL);
        set_number(all, file, TOCSIN_KEY_WEIGHT, TOCSIN_MAX(item->probability, 0));
    }
}

void tocsin_genie_define_dat(const tocsin_genie_install *install, tocsin_genie_dat *dat) {
    tocsin_arena *scratch = tocsin_source_scratch(install->source);
    world all = {.install = install, .dat = dat};
    all.sound_uses = tocsin_arena_allocate(scratch, dat->sounds.count + 1, sizeof *all.sound_uses);
    all.graphics = tocsin_arena_allocate(scratch, dat->graphics.count + 1, sizeof *all.graphics);
    all.units = tocsin_arena_allocate(scratch, dat->units.count + 1, sizeof *all.units);
    all.workers = tocsin_arena_allocate(scratch, UINT8_MAX + 1, sizeof *all.workers);
    if (!all.sound_uses || !all.graphics || !all.units || !all.workers)
        return;
    /* A silent graphic needs a definition only to go over one that sounds. */
    const bool is_mod = tocsin_source_find(install->source, TOCSIN_WITH_EARLIER, TOCSIN_ELEMENT_ACTOR, "alarm") != NULL;
    for (uint32_t id = 0; id < dat->graphics.count; id++) {
        visit_graphic(&all, id, 0);
        if (all.graphics[id].audible)
            define_animation(&all, id);
        else if (is_mod && tocsin_source_find(install->source, TOCSIN_WITH_EARLIER, TOCSIN_ELEMENT_ANIMATION,
                                              tocsin_genie_numbered("graphic/", id, "").text))
            define_numbered(&all, TOCSIN_ELEMENT_ANIMATION, "graphic/", id);
    }
    define_units(&all);
    for (size_t id = 0; id < dat->terrain_sounds.count; id++)
        tocsin_genie_add_action(install, define_numbered(&all, TOCSIN_ELEMENT_ACTOR, "terrain/", id), "ambience", NULL,
                                use_sound(&all, dat->terrain_sounds.items[id], USED_BY_TERRAIN));
    for (size_t id = 0; id < dat->sounds.count; id++)
        define_sound(&all, id);
}

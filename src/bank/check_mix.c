/* Warns of the parts of a mix that defeat one another. */
#include "bank/checking.h"

typedef struct mix_check {
    tocsin_checking *job;
    const tocsin_parameter *parameters;
    bool (*changes)[TOCSIN_MAX_BUSES]; /* [a][b]: a change in the level of a can change that of b */
} mix_check;

/* Is given curves, the bus whose level they change first, and where they are written. */
typedef void curves_visitor(mix_check *check, const tocsin_curves *curves, const tocsin_bus *changed,
                            tocsin_location where);

static const tocsin_parameter *parameter_of(const mix_check *check, const tocsin_curve *curve) {
    return &check->parameters[curve->parameter->index];
}

static void join_followers(mix_check *check, const tocsin_curves *curves, const tocsin_bus *changed,
                           tocsin_location where) {
    (void)where;
    for (uint32_t i = 0; curves && i < curves->count; i++) {
        const tocsin_bus *followed = parameter_of(check, &curves->items[i])->level_of;
        if (followed)
            check->changes[followed->index][changed->index] = true;
    }
}

/* `changed` is NULL for curves that change no level. */
static void check_curves(mix_check *check, const tocsin_curves *curves, const tocsin_bus *changed,
                         tocsin_location where) {
    for (uint32_t i = 0; curves && i < curves->count; i++) {
        const tocsin_parameter *parameter = parameter_of(check, &curves->items[i]);
        if (parameter->level_of && curves->items[i].inputs[0] < 0)
            tocsin_checking_say(check->job, TOCSIN_SEVERITY_WARNING, where,
                                "\"%s\" is a level, which is never under 0: write the point as %gdB", parameter->name,
                                curves->items[i].inputs[0]);
        if (parameter->level_of && changed && check->changes[changed->index][parameter->level_of->index])
            tocsin_checking_say(check->job, TOCSIN_SEVERITY_WARNING, where,
                                "this follows \"%s\", the level of the bus \"%s\", and also changes that level: the "
                                "loop may pump",
                                parameter->name, parameter->level_of->name);
    }
}

static void visit_buses(mix_check *check, curves_visitor *visit) {
    size_t count = 0;
    const tocsin_bus *buses = tocsin_bank_buses(check->job->bank, &count);
    for (const tocsin_bus *bus = buses; bus < buses + count; bus++) {
        const tocsin_location where = tocsin_bank_entry(check->job->bank, TOCSIN_ELEMENT_BUS, bus->name)->node->where;
        for (size_t level = 0; level < TOCSIN_LEVEL_SENDS; level++)
            visit(check, bus->curves[level], bus, where);
        for (size_t i = 0; i < bus->send_count; i++) {
            visit(check, bus->curves[TOCSIN_LEVEL_SENDS + i], bus->sends[i], where);
            visit(check, bus->send_curves, bus->sends[i], where);
        }
        if (bus->send_curves && !bus->send_count)
            tocsin_checking_say(check->job, TOCSIN_SEVERITY_WARNING, where, "the bus \"%s\" has send_by, but no send",
                                bus->name);
    }
}

static void find_changes(mix_check *check) {
    size_t count = 0;
    const tocsin_bus *buses = tocsin_bank_buses(check->job->bank, &count);
    for (size_t bus = 0; bus < count; bus++) {
        check->changes[bus][bus] = true;
        if (buses[bus].parent)
            check->changes[bus][buses[bus].parent->index] = true;
        for (size_t i = 0; i < buses[bus].send_count; i++)
            check->changes[bus][buses[bus].sends[i]->index] = true;
    }
    visit_buses(check, join_followers);
    for (size_t through = 0; through < count; through++)
        for (size_t from = 0; from < count; from++)
            for (size_t to = 0; check->changes[from][through] && to < count; to++)
                check->changes[from][to] |= check->changes[through][to];
}

static tocsin_location place_of(const mix_check *check, const tocsin_use *use, tocsin_key key) {
    const tocsin_setting *setting =
        tocsin_bank_origin(check->job->bank, use->group, use->layer->node, use->choice->node, key, NULL);
    return setting ? setting->where : use->group->node->where;
}

static bool check_use(void *user, const tocsin_use *use) {
    mix_check *check = user;
    const tocsin_properties *set = use->choice->properties;
    if (!use->group)
        return true;
    TOCSIN_EACH_CURVES (curves, set->curves)
        check_curves(check, curves, curves->drives == TOCSIN_KEY_GAIN ? set->bus : NULL,
                     place_of(check, use, TOCSIN_KEY_BY(curves->drives)));
    for (uint32_t i = 0; set->sends && i < set->sends->count; i++)
        check_curves(check, set->sends->curves[i], set->sends->buses[i], use->group->node->where);
    if (set->centre == 1 && set->pan != 0 && !tocsin_curves_of(set->curves, TOCSIN_KEY_CENTRE))
        tocsin_checking_say(check->job, TOCSIN_SEVERITY_WARNING, place_of(check, use, TOCSIN_KEY_PAN),
                            "pan does nothing, since centre is 1");
    return true;
}

static void check_parameter(tocsin_checking *job, const tocsin_node *node) {
    for (const tocsin_setting *setting = node->settings; setting; setting = setting->next)
        if (setting->key >= TOCSIN_KEY_LEVEL_ATTACK && setting->key <= TOCSIN_KEY_LEVEL_PER &&
            !tocsin_node_get(node, TOCSIN_KEY_LEVEL_OF))
            tocsin_checking_say(job, TOCSIN_SEVERITY_WARNING, setting->where, "%s does nothing without level_of",
                                tocsin_keys[setting->key].name);
}

bool tocsin_check_mix(tocsin_checking *job) {
    mix_check check = {job, tocsin_bank_parameters(job->bank, &(size_t){0}),
                       tocsin_arena_allocate(&job->arena, TOCSIN_MAX_BUSES, sizeof *check.changes)};
    if (!check.changes)
        return false;
    TOCSIN_EACH_ENTRY (entry, &job->bank->tables[TOCSIN_ELEMENT_PARAMETER])
        check_parameter(job, entry->node);
    find_changes(&check);
    visit_buses(&check, check_curves);
    return tocsin_bank_visit_uses(job->bank, check_use, &check);
}

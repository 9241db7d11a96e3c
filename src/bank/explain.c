/* Where each property of a group comes from. */
#include "bank/effects.h"
#include "bank/linked.h"
#include "bank/transitions.h"
#include "base/text.h"
#include "tocsin/bank.h"

typedef struct origin {
    const tocsin_setting *setting;
    const tocsin_node *holder;
} origin;

static void look_in(const tocsin_bank *bank, const tocsin_node *node, tocsin_key key, origin *found) {
    const tocsin_setting *setting = found->setting || !node ? NULL : tocsin_node_get(node, key);
    /* A bus that does not exist was reported, and is not what the sound plays on. */
    if (setting && (key != TOCSIN_KEY_BUS || tocsin_bank_find_bus(bank, setting->value.text)))
        *found = (origin){setting, node};
}

static void look_up_from(const tocsin_bank *bank, const tocsin_entry *entry, tocsin_key key, origin *found) {
    for (; entry && !found->setting; entry = entry->parent)
        look_in(bank, entry->node, key, found);
}

const tocsin_setting *tocsin_bank_origin(const tocsin_bank *bank, const tocsin_entry *entry, const tocsin_node *layer,
                                         const tocsin_node *file, tocsin_key key, const tocsin_node **holder) {
    origin found = {0};
    look_in(bank, file, key, &found);
    look_in(bank, layer, key, &found);
    look_up_from(bank, entry, key, &found);
    if (entry && entry->node->element == TOCSIN_ELEMENT_PLAYLIST)
        look_up_from(bank, tocsin_bank_entry(bank, TOCSIN_ELEMENT_CLASS, "playlist"), key, &found);
    if (!found.setting && key == TOCSIN_KEY_WHEN_FULL) {
        const tocsin_setting *channel = tocsin_bank_origin(bank, entry, layer, file, TOCSIN_KEY_CHANNEL, NULL);
        if (channel)
            look_up_from(bank, tocsin_bank_entry(bank, TOCSIN_ELEMENT_CHANNEL, channel->value.text),
                         TOCSIN_KEY_CHANNEL_WHEN_FULL, &found);
    }
    if (holder)
        *holder = found.holder;
    return found.setting;
}

typedef struct explaining {
    tocsin_explanation_visitor *visit;
    void *user;
    uint32_t depth, layer;
} explaining;

static tocsin_explanation row_of(const explaining *job, const tocsin_node *holder, tocsin_location where) {
    return (tocsin_explanation){.depth = job->depth,
                                .layer = job->layer,
                                .path = holder->element == TOCSIN_ELEMENT_FILE ? holder->name : NULL,
                                .value = "",
                                .origin_kind = tocsin_node_tag(holder),
                                .origin_name = holder->name,
                                .file = where.file,
                                .line = where.line,
                                .column = where.column};
}

static void tell(const explaining *job, const tocsin_node *holder, const tocsin_setting *setting) {
    char text[TOCSIN_VALUE_BYTES];
    tocsin_explanation row = row_of(job, holder, setting->where);
    row.name = tocsin_setting_name(setting);
    row.value = tocsin_value_write(setting->key, &setting->value, text);
    job->visit(job->user, &row);
}

/* With `only`, that child and no settings. */
static void tell_part(explaining job, const tocsin_node *part, const tocsin_node *only) {
    job.depth++;
    const tocsin_explanation heading = row_of(&job, part, part->where);
    job.visit(job.user, &heading);
    for (const tocsin_setting *setting = part->settings; setting && !only; setting = setting->next)
        tell(&job, part, setting);
    for (const tocsin_node *child = part->children; child; child = child->next)
        if (!only || child == only)
            tell_part(job, child, NULL);
}

/* Files that stand straight in a group make its first layer, so the others come after them. */
static void tell_parts(explaining job, const tocsin_node *definition) {
    for (int layers = 0; layers < 2; layers++) {
        for (const tocsin_node *part = definition->children; part; part = part->next) {
            if ((part->element == TOCSIN_ELEMENT_LAYER) == layers) {
                job.layer += (uint32_t)layers;
                tell_part(job, part, NULL);
            }
        }
    }
}

/* The <send> elements that reach a definition from its classes. A `send` hides all that lie above it. */
static void tell_inherited_sends(explaining job, const tocsin_entry *entry) {
    while (!tocsin_node_get(entry->node, TOCSIN_KEY_SEND) && (entry = entry->parent))
        for (const tocsin_node *child = entry->node->children; child; child = child->next)
            if (child->element == TOCSIN_ELEMENT_SEND)
                tell_part(job, entry->node, child);
}

/* The ducks and the snapshots that change a bus. */
static void tell_changes(explaining job, const tocsin_bank *bank, const char *bus) {
    static const tocsin_element owners[] = {TOCSIN_ELEMENT_BUS, TOCSIN_ELEMENT_SNAPSHOT};
    for (size_t i = 0; i < TOCSIN_COUNT(owners); i++) {
        TOCSIN_EACH_ENTRY (entry, &bank->tables[owners[i]])
            for (const tocsin_node *child = entry->node->children; child; child = child->next)
                if (tocsin_name_equals(tocsin_node_text(child, TOCSIN_KEY_ON_BUS, ""), bus))
                    tell_part(job, entry->node, child);
    }
}

static void tell_transitions(explaining job, const tocsin_bank *bank, const tocsin_group *group) {
    TOCSIN_EACH_ENTRY (entry, &bank->tables[TOCSIN_ELEMENT_TRANSITION]) {
        const tocsin_transition *rule = entry->linked;
        if (rule && (rule->from == group || rule->to == group || rule->via == group || rule->stinger == group))
            tell_part(job, entry->node, NULL);
    }
}

static void tell_way(explaining job, const tocsin_bank *bank, const tocsin_setting *setting) {
    const tocsin_bus *bus =
        tocsin_bank_find_bus(bank, setting ? setting->value.text : tocsin_keys[TOCSIN_KEY_BUS].fallback);
    for (; bus; bus = bus->parent) {
        const tocsin_entry *entry = tocsin_bank_entry(bank, TOCSIN_ELEMENT_BUS, bus->name);
        if (entry && entry->node->where.line)
            tell_part(job, entry->node, NULL);
        tell_changes(job, bank, bus->name);
    }
}

static bool tell_other(explaining job, const tocsin_bank *bank, const char *name) {
    static const tocsin_element others[] = {TOCSIN_ELEMENT_BUS,     TOCSIN_ELEMENT_SNAPSHOT, TOCSIN_ELEMENT_PARAMETER,
                                            TOCSIN_ELEMENT_CHANNEL, TOCSIN_ELEMENT_ACTOR,    TOCSIN_ELEMENT_ANIMATION,
                                            TOCSIN_ELEMENT_ROOM,    TOCSIN_ELEMENT_PORTAL};
    bool is_found = false;
    for (size_t i = 0; i < TOCSIN_COUNT(others); i++) {
        const tocsin_entry *entry = tocsin_bank_entry(bank, others[i], name);
        if (entry)
            tell_part(job, entry->node, NULL);
        if (entry && others[i] == TOCSIN_ELEMENT_BUS)
            tell_changes(job, bank, name);
        is_found |= entry != NULL;
    }
    return is_found;
}

tocsin_result tocsin_bank_explain(const tocsin_context *context, const tocsin_bank *bank, const char *name,
                                  tocsin_explanation_visitor *visit, void *user) {
    if (!bank || !name || !visit)
        return tocsin_fail(context, TOCSIN_ERROR_ARGUMENT, TOCSIN_NOWHERE, "tocsin_bank_explain was given NULL");
    const explaining job = {visit, user, 0, 0};
    const tocsin_entry *entry = tocsin_bank_entry(bank, TOCSIN_ELEMENT_GROUP, name);
    if (!entry && !tocsin_bank_find_file(bank, name)) {
        entry = tocsin_bank_entry(bank, TOCSIN_ELEMENT_CLASS, name);
        if (!entry && tell_other(job, bank, name))
            return TOCSIN_OK;
        if (!entry) {
            const char *nearest = tocsin_bank_nearest_sound(bank, name);
            return tocsin_fail(context, TOCSIN_ERROR_NOT_FOUND, TOCSIN_NOWHERE,
                               "there is no definition or audio file \"%s\"" TOCSIN_HINT, name,
                               TOCSIN_HINT_OF(nearest));
        }
    }

    for (const tocsin_setting *own = entry ? entry->node->settings : NULL; own; own = own->next)
        if (!tocsin_keys[own->key].fallback)
            tell(&job, entry->node, own);
    for (tocsin_key key = 0; tocsin_keys[key].fallback; key++) {
        const tocsin_node *holder = NULL;
        const tocsin_setting *setting = tocsin_bank_origin(bank, entry, NULL, NULL, key, &holder);
        if (setting)
            tell(&job, holder, setting);
        else
            visit(user, &(tocsin_explanation){.name = tocsin_keys[key].name,
                                              .value = tocsin_keys[key].fallback,
                                              .origin_kind = "default",
                                              .origin_name = ""});
        if ((setting = tocsin_bank_origin(bank, entry, NULL, NULL, TOCSIN_KEY_BY(key), &holder)))
            tell(&job, holder, setting);
    }
    if (entry) {
        tell_parts(job, entry->node);
        tell_inherited_sends(job, entry);
        tell_transitions(job, bank, &entry->group);
    }
    tell_way(job, bank, tocsin_bank_origin(bank, entry, NULL, NULL, TOCSIN_KEY_BUS, NULL));
    return TOCSIN_OK;
}

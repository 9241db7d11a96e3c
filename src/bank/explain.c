/* Where each property of a group comes from. */
#include "bank/linked.h"
#include "tocsin/bank.h"

typedef struct origin {
    const tocsin_setting *setting;
    const tocsin_node *holder;
} origin;

static void look_in(const tocsin_bank *bank, const tocsin_node *node, tocsin_key key, origin *found) {
    const tocsin_setting *setting = found->setting ? NULL : tocsin_node_get(node, key);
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
    uint32_t layer;
} explaining;

static tocsin_explanation row_of(const explaining *job, const tocsin_node *holder, tocsin_location where) {
    return (tocsin_explanation){.layer = job->layer,
                                .path = holder->element == TOCSIN_ELEMENT_FILE ? holder->name : NULL,
                                .value = "",
                                .origin_kind = tocsin_elements[holder->element].name,
                                .origin_name = holder->name,
                                .file = where.file,
                                .line = where.line,
                                .column = where.column};
}

static void tell(const explaining *job, const tocsin_node *holder, const tocsin_setting *setting) {
    char text[TOCSIN_VALUE_BYTES];
    tocsin_explanation row = row_of(job, holder, setting->where);
    row.name = tocsin_keys[setting->key].name;
    row.value = tocsin_value_write(setting->key, &setting->value, text);
    job->visit(job->user, &row);
}

static void tell_part(const explaining *job, const tocsin_node *part) {
    const tocsin_explanation heading = row_of(job, part, part->where);
    job->visit(job->user, &heading);
    for (const tocsin_setting *setting = part->settings; setting; setting = setting->next)
        tell(job, part, setting);
    for (const tocsin_node *child = part->children; child; child = child->next)
        if (child->element == TOCSIN_ELEMENT_FILE)
            tell_part(job, child);
}

static void tell_parts(explaining *job, const tocsin_node *group, tocsin_element element) {
    for (const tocsin_node *part = group->children; part; part = part->next) {
        if (part->element == element) {
            job->layer += element == TOCSIN_ELEMENT_LAYER;
            tell_part(job, part);
        }
    }
}

tocsin_result tocsin_bank_explain(const tocsin_context *context, const tocsin_bank *bank, const char *name,
                                  tocsin_explanation_visitor *visit, void *user) {
    if (!bank || !name || !visit)
        return tocsin_fail(context, TOCSIN_ERROR_ARGUMENT, TOCSIN_NOWHERE, "tocsin_bank_explain was given NULL");
    const tocsin_entry *entry = tocsin_bank_entry(bank, TOCSIN_ELEMENT_GROUP, name);
    if (!entry && !tocsin_bank_find_file(bank, name)) {
        entry = tocsin_bank_entry(bank, TOCSIN_ELEMENT_CLASS, name);
        if (!entry) {
            const char *nearest = tocsin_bank_nearest_sound(bank, name);
            return tocsin_fail(context, TOCSIN_ERROR_NOT_FOUND, TOCSIN_NOWHERE,
                               "there is no group, file or class \"%s\"" TOCSIN_HINT, name, TOCSIN_HINT_OF(nearest));
        }
    }
    explaining job = {visit, user, 0};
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
    }
    if (entry) {
        tell_parts(&job, entry->node, TOCSIN_ELEMENT_FILE);
        tell_parts(&job, entry->node, TOCSIN_ELEMENT_LAYER);
    }
    return TOCSIN_OK;
}

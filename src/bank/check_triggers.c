/* Values of `first` and `max_wait` that can have no effect. */
#include "bank/checking.h"
#include "bank/linked.h"

/* A class may serve groups of every kind, so only what is written in the group itself is doubted. */
static void check_group(tocsin_checking *job, const tocsin_entry *entry) {
    const tocsin_group *group = &entry->group;
    const tocsin_properties *properties = group->properties;
    bool has_every = false;
    for (const tocsin_layer *layer = group->layers; layer < group->layers + group->layer_count; layer++) {
        const tocsin_setting *first = layer->node ? tocsin_node_get(layer->node, TOCSIN_KEY_FIRST) : NULL;
        const bool repeats = !group->is_playlist && layer->properties->every_seconds.high > 0;
        has_every |= repeats;
        if (first && first->value.range.high >= 0 && !repeats)
            tocsin_checking_say(job, TOCSIN_SEVERITY_WARNING, first->where,
                                "first does nothing on a layer with no `every`; did you mean \"delay\"?");
    }
    const tocsin_setting *first = tocsin_node_get(entry->node, TOCSIN_KEY_FIRST);
    if (first && first->value.range.high >= 0 && !has_every)
        tocsin_checking_say(job, TOCSIN_SEVERITY_WARNING, first->where,
                            "first does nothing, since no layer has `every`; did you mean \"delay\"?");
    const tocsin_setting *wait = tocsin_node_get(entry->node, TOCSIN_KEY_MAX_WAIT);
    const bool is_limited = properties->limit || properties->channel;
    if (wait && wait->value.number >= 0 && (!is_limited || properties->when_full != TOCSIN_FULL_QUEUE))
        tocsin_checking_say(
            job, TOCSIN_SEVERITY_WARNING, wait->where, "max_wait does nothing, since \"%s\" %s", group->name,
            is_limited ? "never waits: its when_full is not \"queue\"" : "has no limit or channel to wait for");
}

void tocsin_check_triggers(tocsin_checking *job) {
    TOCSIN_EACH_ENTRY (entry, &job->bank->tables[TOCSIN_ELEMENT_GROUP])
        check_group(job, entry);
}

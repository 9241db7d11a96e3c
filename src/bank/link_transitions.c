#include "bank/link_transitions.h"

#include "bank/link_files.h"
#include "bank/transitions.h"
#include "base/text.h"

#include <string.h>

/* False if it names nothing, which has been reported. */
static bool link_state(tocsin_linker *linker, const tocsin_node *node, tocsin_key key, uint64_t *id,
                       const tocsin_group **group) {
    const char *name = tocsin_node_text(node, key, "*");
    if (!*name) {
        tocsin_link_error(linker, tocsin_node_get(node, key)->where, "%s is empty: give a group, `*` or `none`",
                          tocsin_keys[key].name);
        return false;
    }
    if (strcmp(name, "*") == 0 || tocsin_name_equals(name, "none")) {
        *id = *name == '*' ? TOCSIN_STATE_ANY : TOCSIN_STATE_SILENCE;
        return true;
    }
    *group = tocsin_link_sound(linker, tocsin_node_get(node, key));
    *id = *group ? (*group)->id : 0;
    return *group != NULL;
}

void tocsin_link_transition(tocsin_linker *linker, tocsin_entry *entry) {
    const tocsin_node *node = entry->node;
    const char *cue = tocsin_node_text(node, TOCSIN_KEY_SYNC_CUE, NULL);
    tocsin_transition rule = {
        .via = tocsin_link_sound(linker, tocsin_node_get(node, TOCSIN_KEY_VIA)),
        .stinger = tocsin_link_sound(linker, tocsin_node_get(node, TOCSIN_KEY_STINGER)),
        .when = {.sync =
                     (tocsin_sync)tocsin_node_number(node, TOCSIN_KEY_SYNC, cue ? TOCSIN_SYNC_CUE : TOCSIN_SYNC_NOW),
                 .cue = cue},
        .fade_out_seconds = (float)tocsin_node_number(node, TOCSIN_KEY_OLD_FADE, 0),
        .fade_in_seconds = (float)tocsin_node_number(node, TOCSIN_KEY_NEW_FADE, 0),
        .fade_shape = (tocsin_fade_shape)tocsin_node_number(node, TOCSIN_KEY_CHANGE_SHAPE, TOCSIN_FADE_AUTO),
        .start = (tocsin_music_start)tocsin_node_number(node, TOCSIN_KEY_START, TOCSIN_START_ENTRY)};
    if (cue && rule.when.sync != TOCSIN_SYNC_CUE)
        tocsin_link_error(linker, tocsin_node_get(node, TOCSIN_KEY_SYNC_CUE)->where, "`cue` needs sync=\"cue\"");
    if (rule.via && rule.via->is_playlist)
        tocsin_link_error(linker, tocsin_node_get(node, TOCSIN_KEY_VIA)->where,
                          "\"%s\" is a playlist, and a segment must be one group", rule.via->name);
    const bool has_from = link_state(linker, node, TOCSIN_KEY_FROM, &rule.from_id, &rule.from);
    if (link_state(linker, node, TOCSIN_KEY_TO, &rule.to_id, &rule.to) && has_from)
        entry->linked = tocsin_link_copy(linker, &rule, 1, sizeof rule);
}

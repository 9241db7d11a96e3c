#include "bank/link_groups.h"

#include "bank/cut.h"
#include "bank/link_files.h"
#include "bank/link_styles.h"
#include "bank/outer.h"
#include "bank/words.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

typedef struct cue_list {
    const tocsin_written_cue *items;
    uint32_t count;
} cue_list;

/* Removes each cue whose id a later one has. */
static uint32_t drop_replaced(tocsin_linker *linker, tocsin_written_cue *cues, uint32_t count) {
    tocsin_map last = {0};
    for (uint32_t i = 0; i < count; i++)
        tocsin_link_granted(linker, tocsin_map_put_id(linker->context, &last, cues[i].id, &cues[i]));
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++)
        if (tocsin_map_get_id(&last, cues[i].id) == &cues[i])
            cues[kept++] = cues[i];
    tocsin_map_free(linker->context, &last);
    return kept;
}

static cue_list link_cues(tocsin_linker *linker, cue_list inherited, const tocsin_node *parent) {
    const size_t own = tocsin_node_count(parent, TOCSIN_ELEMENT_CUE);
    tocsin_written_cue *cues =
        own ? tocsin_link_make(linker, inherited.count + own, sizeof *cues, parent->where) : NULL;
    if (!cues)
        return inherited;
    uint32_t count = 0, highest = 0;
    for (; count < inherited.count; count++) {
        cues[count] = inherited.items[count];
        highest = TOCSIN_MAX(highest, cues[count].id);
    }
    for (const tocsin_node *node = parent->children; node; node = node->next) {
        if (node->element != TOCSIN_ELEMENT_CUE)
            continue;
        const tocsin_setting *at = tocsin_node_get(node, TOCSIN_KEY_CUE_AT);
        const tocsin_setting *length = tocsin_node_get(node, TOCSIN_KEY_CUE_LENGTH);
        if (!at) {
            tocsin_link_error(linker, node->where, "<cue> needs `at`");
            continue;
        }
        const uint32_t id = (uint32_t)tocsin_node_number(node, TOCSIN_KEY_CUE_ID, highest + 1);
        highest = TOCSIN_MAX(highest, id);
        cues[count++] = (tocsin_written_cue){id, at->value.time, length ? length->value.time : (tocsin_file_time){0},
                                             tocsin_node_text(node, TOCSIN_KEY_CUE_LABEL, "")};
    }
    return (cue_list){cues, drop_replaced(linker, cues, count)};
}

static void link_entries(tocsin_linker *linker, const tocsin_node *node, tocsin_choice *choice) {
    const char *list = tocsin_node_text(node, TOCSIN_KEY_ENTRIES, "");
    size_t count = 0;
    tocsin_span word;
    for (const char *rest = list; tocsin_next_word(&rest, &word);)
        count++;
    const char **entries = count ? tocsin_link_make(linker, count, sizeof *entries, node->where) : NULL;
    while (entries && tocsin_next_word(&list, &word))
        entries[choice->entry_count++] = tocsin_link_text(linker, word.text, word.length);
    choice->entries = entries;
}

/* A caption may be laid out over several lines of its file. */
static const char *one_line(tocsin_linker *linker, const char *text) {
    char *line = tocsin_link_text(linker, text, strlen(text)), *end = line;
    for (; line && *text; text++)
        if (!tocsin_is_blank(*text) || !tocsin_is_blank(text[1]))
            *end++ = (char)(tocsin_is_blank(*text) ? ' ' : *text);
    if (line)
        *end = '\0';
    return line ? line : "";
}

static int compare_captions(const void *first, const void *second) {
    const tocsin_caption *a = first, *b = second;
    return a->at_seconds != b->at_seconds ? (a->at_seconds < b->at_seconds ? -1 : 1)
                                          : (a->order > b->order) - (a->order < b->order);
}

/* The node's own captions, if it has any, go over those that `choice` has. */
static void link_captions(tocsin_linker *linker, const tocsin_node *parent, tocsin_choice *choice) {
    const size_t count = tocsin_node_count(parent, TOCSIN_ELEMENT_CAPTION);
    tocsin_caption *captions = count ? tocsin_link_make(linker, count, sizeof *captions, parent->where) : NULL;
    if (!captions)
        return;
    choice->captions = captions;
    choice->caption_count = 0;
    for (const tocsin_node *node = parent->children; node; node = node->next) {
        if (node->element != TOCSIN_ELEMENT_CAPTION)
            continue;
        captions[choice->caption_count] = (tocsin_caption){one_line(linker, node->name),
                                                           tocsin_node_text(node, TOCSIN_KEY_SPEAKER, ""),
                                                           tocsin_link_terms(linker, node, TOCSIN_KEY_WHEN),
                                                           tocsin_node_number(node, TOCSIN_KEY_CAPTION_AT, 0),
                                                           tocsin_node_number(node, TOCSIN_KEY_CAPTION_LENGTH, 0),
                                                           choice->caption_count};
        choice->caption_count++;
    }
    qsort(captions, count, sizeof *captions, compare_captions);
}

/* Times in frames and in seconds are ordered as they would lie at 48 kHz. */
static int compare_changes(const void *first, const void *second) {
    const int64_t a = tocsin_file_time_frames(((const tocsin_tempo_change *)first)->at, 48000, 0);
    const int64_t b = tocsin_file_time_frames(((const tocsin_tempo_change *)second)->at, 48000, 0);
    return (a > b) - (a < b);
}

/* The node's own changes of tempo, if it has any, go over those that `under` has. */
static const tocsin_style *with_tempo_changes(tocsin_linker *linker, const tocsin_style *under,
                                              const tocsin_node *parent) {
    const size_t count = TOCSIN_MIN(tocsin_node_count(parent, TOCSIN_ELEMENT_TEMPO), TOCSIN_MAX_TEMPO_CHANGES);
    tocsin_tempo_change *changes = count ? tocsin_link_make(linker, count, sizeof *changes, parent->where) : NULL;
    if (!changes)
        return under;
    uint32_t kept = 0;
    for (const tocsin_node *node = parent->children; node; node = node->next) {
        if (node->element != TOCSIN_ELEMENT_TEMPO)
            continue;
        if (kept == count) {
            tocsin_link_error(linker, node->where, "a file may have at most %d changes of tempo",
                              TOCSIN_MAX_TEMPO_CHANGES);
            break;
        }
        const tocsin_setting *at = tocsin_node_get(node, TOCSIN_KEY_TEMPO_AT);
        const double bpm = tocsin_node_number(node, TOCSIN_KEY_BPM, 0);
        const uint32_t beats_per_bar = (uint32_t)tocsin_node_number(node, TOCSIN_KEY_NEW_METRE, 0);
        if (!at || (bpm == 0 && !beats_per_bar))
            tocsin_link_error(linker, node->where, at ? "<tempo> needs `bpm` or `metre`" : "<tempo> needs `at`");
        else
            changes[kept++] = (tocsin_tempo_change){at->value.time, bpm, beats_per_bar};
    }
    qsort(changes, kept, sizeof *changes, compare_changes);
    tocsin_style style;
    memcpy(&style, under, sizeof style);
    style.values.tempo_changes = changes;
    style.values.tempo_change_count = kept;
    return tocsin_link_share(linker, &style, parent->where);
}

/* A playlist's `looping` repeats the list, so it is not handed on. */
static void link_track(tocsin_linker *linker, const tocsin_node *node, const tocsin_style *of_playlist,
                       tocsin_layer *track) {
    tocsin_style under;
    memcpy(&under, of_playlist, sizeof under);
    under.mask[0] &= ~tocsin_keys_of_passes();
    under.values.looping = false;
    under.values.loops = 0;
    const tocsin_style *style = tocsin_link_style(linker, tocsin_link_share(linker, &under, node->where), node);
    const tocsin_setting *play = tocsin_node_get(node, TOCSIN_KEY_PLAY);
    if (!play)
        tocsin_link_error(linker, node->where, "<track> needs `play`");
    *track = (tocsin_layer){.node = node,
                            .properties = &style->values,
                            .when = tocsin_link_terms(linker, node, TOCSIN_KEY_WHEN),
                            .group = tocsin_link_sound(linker, play)};
}

static void add_track_choice(tocsin_linker *linker, const tocsin_layer *track) {
    const tocsin_choice choice = {.path = tocsin_node_text(track->node, TOCSIN_KEY_PLAY, ""),
                                  .properties = track->properties,
                                  .track = track,
                                  .is_track = true,
                                  .weight = (float)tocsin_node_number(track->node, TOCSIN_KEY_WEIGHT, 1),
                                  .node = track->node};
    if (track->group)
        tocsin_link_granted(linker, TOCSIN_PUSH(linker->context, linker->choices, choice));
}

/* `tracks` are the layers of a playlist's <track>s, which have been linked; or NULL. */
static void link_choices(tocsin_linker *linker, const tocsin_node *parent, const tocsin_style *style,
                         const tocsin_choice *shared, const tocsin_layer *tracks, tocsin_layer *layer) {
    linker->choices.count = 0;
    for (const tocsin_node *node = parent->children; node; node = node->next) {
        if (tracks && node->element == TOCSIN_ELEMENT_TRACK)
            add_track_choice(linker, tracks++);
        if (node->element != TOCSIN_ELEMENT_FILE)
            continue;
        const cue_list cues = link_cues(linker, (cue_list){shared->cues, shared->cue_count}, node);
        tocsin_choice choice = {.properties =
                                    &with_tempo_changes(linker, tocsin_link_style(linker, style, node), node)->values,
                                .weight = (float)tocsin_node_number(node, TOCSIN_KEY_WEIGHT, 1),
                                .when = tocsin_link_terms(linker, node, TOCSIN_KEY_WHEN),
                                .cues = cues.items,
                                .cue_count = cues.count,
                                .node = node,
                                .captions = shared->captions,
                                .caption_count = shared->caption_count};
        link_entries(linker, node, &choice);
        link_captions(linker, node, &choice);
        tocsin_link_files(linker, node, choice);
    }
    tocsin_link_take_choices(linker, layer);
    layer->is_sentence = layer->path_count && parent->element == TOCSIN_ELEMENT_PLAYLIST;
}

static tocsin_layer link_layer(tocsin_linker *linker, const tocsin_node *node, const tocsin_style *under,
                               const tocsin_choice *shared) {
    const tocsin_style *style = tocsin_link_style(linker, under, node);
    const tocsin_setting *play = tocsin_node_get(node, TOCSIN_KEY_PLAY);
    tocsin_layer layer = {
        .node = node, .properties = &style->values, .when = tocsin_link_terms(linker, node, TOCSIN_KEY_WHEN)};
    const bool has_files = tocsin_node_count(node, TOCSIN_ELEMENT_FILE) != 0;
    if (play && has_files)
        tocsin_link_error(linker, play->where, "a layer has either files or `play`, not both");
    if (has_files)
        link_choices(linker, node, style, shared, NULL, &layer);
    else
        layer.group = tocsin_link_sound(linker, play);
    return layer;
}

/* Stems that are cut alike need say only once where their first beat is. */
static void share_first_beat(tocsin_linker *linker, const tocsin_group *group) {
    const tocsin_layer *first = group->layers;
    if (group->is_playlist || group->layer_count < 2 || !first->choice_count ||
        first->choices->properties->first_beat.value < 0)
        return;
    for (const tocsin_layer *layer = first + 1; layer < first + group->layer_count; layer++) {
        for (uint32_t i = 0; layer->properties->every_seconds.high <= 0 && i < layer->choice_count; i++) {
            tocsin_choice *choice = (tocsin_choice *)&layer->choices[i];
            if (choice->properties->first_beat.value >= 0 || choice->properties->entry.value >= 0)
                continue;
            tocsin_style style;
            memcpy(&style, tocsin_style_of(choice->properties), sizeof style);
            style.values.first_beat = first->choices->properties->first_beat;
            choice->properties = &tocsin_link_share(linker, &style, choice->node->where)->values;
        }
    }
}

void tocsin_link_group(tocsin_linker *linker, tocsin_entry *entry) {
    const tocsin_node *node = entry->node;
    const tocsin_style *style = with_tempo_changes(linker, tocsin_link_cascade(linker, entry), node);
    tocsin_group *group = entry->linked;
    *group = (tocsin_group){.name = node->name,
                            .id = tocsin_name_hash(node->name, strlen(node->name)),
                            .properties = &style->values,
                            .is_playlist = node->element == TOCSIN_ELEMENT_PLAYLIST};
    const bool has_files = group->is_playlist || tocsin_node_count(node, TOCSIN_ELEMENT_FILE);
    const size_t track_count = tocsin_node_count(node, TOCSIN_ELEMENT_TRACK);
    tocsin_layer *layers = tocsin_link_allocate(
        linker, has_files + track_count + tocsin_node_count(node, TOCSIN_ELEMENT_LAYER), sizeof *layers);
    if (!layers)
        return;
    group->layers = layers;
    const cue_list cues = link_cues(linker, (cue_list){0}, node);
    tocsin_choice shared = {.cues = cues.items, .cue_count = cues.count};
    link_captions(linker, node, &shared);
    if (has_files) {
        layers[group->layer_count++] = (tocsin_layer){.properties = group->properties};
        for (const tocsin_node *child = node->children; track_count && child; child = child->next)
            if (child->element == TOCSIN_ELEMENT_TRACK)
                link_track(linker, child, style, &layers[group->layer_count++]);
        link_choices(linker, node, style, &shared, layers + 1, layers);
    }
    for (const tocsin_node *child = node->children; child; child = child->next)
        if (child->element == TOCSIN_ELEMENT_LAYER)
            layers[group->layer_count++] = link_layer(linker, child, style, &shared);
    share_first_beat(linker, group);
}

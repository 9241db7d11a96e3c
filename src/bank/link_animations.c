#include "bank/link_animations.h"

#include "bank/link_files.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

/* While an animation is linked, its own sounds are the marks that lie before its start. */
#define AT_BEGINNING (-1.0F)

static void add_mark(tocsin_linker *linker, tocsin_mark mark, tocsin_location where) {
    /* It is kept, sorted, and in a stack that grows by doubling. */
    if (tocsin_link_spend(linker, (tocsin_cost){1, 4 * sizeof mark}, where))
        tocsin_link_granted(linker, TOCSIN_PUSH(linker->context, linker->marks, mark));
}

/* A fraction that was meant to be the start of a frame may have been rounded to just under it. */
static uint32_t frame_at(float fraction, uint32_t frames) {
    if (fraction <= 0 || fraction >= 1 || !frames)
        return fraction <= 0 ? 0 : frames;
    return TOCSIN_MIN((uint32_t)((double)fraction * frames * (1 + 1e-7)), frames - 1);
}

/* False if the node names a facing that the animation lacks. */
static bool read_facing(tocsin_linker *linker, const tocsin_animation *animation, const tocsin_node *node,
                        int32_t *facing) {
    *facing = (int32_t)tocsin_node_number(node, TOCSIN_KEY_FACING, TOCSIN_ANY_FACING);
    if (*facing < (int32_t)animation->facings)
        return true;
    tocsin_link_error(linker, tocsin_node_get(node, TOCSIN_KEY_FACING)->where,
                      "facings count from 0, and \"%s\" has only %u", animation->name, animation->facings);
    return false;
}

static void link_mark(tocsin_linker *linker, const tocsin_animation *animation, bool has_frames,
                      const tocsin_node *node) {
    const tocsin_setting *frame = tocsin_node_get(node, TOCSIN_KEY_FRAME);
    const tocsin_setting *fraction = tocsin_node_get(node, TOCSIN_KEY_FRACTION);
    const tocsin_setting *play = tocsin_node_get(node, TOCSIN_KEY_PLAY);
    tocsin_mark mark = {.action = tocsin_node_text(node, TOCSIN_KEY_ACTION, NULL)};
    const char *mistake = !frame == !fraction     ? "<mark> needs either `frame` or `at`"
                          : !play == !mark.action ? "<mark> needs either `play` or `action`"
                          : frame && !has_frames  ? "a mark at a `frame` needs the animation's `frames`"
                                                  : NULL;
    if (mistake) {
        tocsin_link_error(linker, node->where, "%s", mistake);
        return;
    }
    if (frame) {
        mark.frame = TOCSIN_MIN((uint32_t)frame->value.number, animation->frames);
        mark.fraction = mark.frame < animation->frames ? (float)mark.frame / (float)animation->frames : 1;
    } else if (fraction) {
        mark.fraction = (float)fraction->value.number;
        mark.frame = frame_at(mark.fraction, animation->frames);
    }
    mark.when = tocsin_link_terms(linker, node, TOCSIN_KEY_WHEN);
    mark.group = tocsin_link_sound(linker, play);
    if (read_facing(linker, animation, node, &mark.facing) && (mark.group || mark.action))
        add_mark(linker, mark, node->where);
}

static void include_mark(tocsin_linker *linker, const tocsin_animation *animation, int32_t only_facing,
                         const tocsin_animation *inner, tocsin_mark mark, tocsin_location where) {
    mark.frame = frame_at(mark.fraction, animation->frames);
    if (mark.facing == TOCSIN_ANY_FACING || inner->facings == 1) {
        mark.facing = only_facing;
        add_mark(linker, mark, where);
        return;
    }
    /* Both sets of facings go once round, so this one's facing f shows the inner one's f * inner / own. */
    const uint64_t own = animation->facings, inner_facing = (uint64_t)mark.facing;
    uint64_t facing = (inner_facing * own + inner->facings - 1) / inner->facings;
    for (; facing * inner->facings / own == inner_facing && tocsin_link_spend(linker, TOCSIN_ONE_STEP, where);
         facing++) {
        mark.facing = (int32_t)facing;
        if (only_facing == TOCSIN_ANY_FACING || only_facing == mark.facing)
            add_mark(linker, mark, where);
    }
}

static void link_include(tocsin_linker *linker, const tocsin_animation *animation, const tocsin_node *node) {
    const tocsin_setting *name = tocsin_node_get(node, TOCSIN_KEY_ANIMATION);
    if (!name) {
        tocsin_link_error(linker, node->where, "<include> needs an `animation`");
        return;
    }
    const tocsin_entry *entry = tocsin_link_need(linker, TOCSIN_ELEMENT_ANIMATION, name->value.text, name->where);
    int32_t facing = 0;
    if (!entry || !entry->linked || !read_facing(linker, animation, node, &facing))
        return;
    const tocsin_animation *inner = entry->linked;
    const size_t count = (size_t)inner->sound_count + inner->mark_count;
    for (size_t i = 0; i < count && tocsin_link_spend(linker, TOCSIN_ONE_STEP, node->where); i++) {
        tocsin_mark mark = inner->sounds[i]; /* the marks follow the sounds */
        mark.fraction = i < inner->sound_count ? AT_BEGINNING : mark.fraction;
        include_mark(linker, animation, facing, inner, mark, node->where);
    }
}

/* Marks at one place keep the order in which they were written. */
static int compare_marks(const void *left, const void *right) {
    const tocsin_mark *a = *(const tocsin_mark *const *)left, *b = *(const tocsin_mark *const *)right;
    if (a->fraction != b->fraction)
        return a->fraction < b->fraction ? -1 : 1;
    return (a > b) - (a < b);
}

static void keep_marks(tocsin_linker *linker, tocsin_animation *animation, const tocsin_mark *found, size_t count) {
    const tocsin_mark **order = tocsin_arena_allocate(&linker->scratch, count, sizeof *order);
    tocsin_mark *marks = tocsin_link_allocate(linker, count, sizeof *marks);
    if (!order || !marks)
        return;
    for (size_t i = 0; i < count; i++)
        order[i] = &found[i];
    qsort(order, count, sizeof *order, compare_marks);
    for (size_t i = 0; i < count; i++) {
        marks[i] = *order[i];
        animation->sound_count += marks[i].fraction < 0;
        marks[i].fraction = TOCSIN_MAX(marks[i].fraction, 0);
    }
    animation->sounds = marks;
    animation->marks = marks + animation->sound_count;
    animation->mark_count = (uint32_t)count - animation->sound_count;
}

void tocsin_link_animation(tocsin_linker *linker, tocsin_entry *entry) {
    const tocsin_node *node = entry->node;
    tocsin_animation *animation = tocsin_link_allocate(linker, 1, sizeof *animation);
    if (!animation)
        return;
    *animation = (tocsin_animation){.name = node->name,
                                    .id = tocsin_name_hash(node->name, strlen(node->name)),
                                    .frames = (uint32_t)tocsin_node_number(node, TOCSIN_KEY_FRAMES, 0),
                                    .loop_frame = (uint32_t)tocsin_node_number(node, TOCSIN_KEY_LOOP_FRAME, 0),
                                    .facings = (uint32_t)tocsin_node_number(node, TOCSIN_KEY_FACINGS, 1),
                                    .frames_per_second = (float)tocsin_node_number(node, TOCSIN_KEY_FPS, 0),
                                    .picks_one = tocsin_node_number(node, TOCSIN_KEY_PICK, 0) != 0};
    entry->linked = animation;

    /* `marks` is a stack: an include may link another animation over what this one has so far. */
    const size_t first = linker->marks.count;
    const tocsin_group *sound = tocsin_link_sound(linker, tocsin_node_get(node, TOCSIN_KEY_PLAY));
    if (sound)
        add_mark(linker, (tocsin_mark){.fraction = AT_BEGINNING, .facing = TOCSIN_ANY_FACING, .group = sound},
                 node->where);
    const bool has_frames = tocsin_node_get(node, TOCSIN_KEY_FRAMES) != NULL;
    for (const tocsin_node *child = node->children; child; child = child->next) {
        if (child->element == TOCSIN_ELEMENT_MARK)
            link_mark(linker, animation, has_frames, child);
        else
            link_include(linker, animation, child);
    }
    if (linker->marks.count > first)
        keep_marks(linker, animation, linker->marks.items + first, linker->marks.count - first);
    linker->marks.count = first;
}

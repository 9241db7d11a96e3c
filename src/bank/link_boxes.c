#include "bank/link_boxes.h"

#include "base/text.h"
#include "rooms/box.h"

#include <math.h>

enum {
    BOX_NUMBERS = 6
};

typedef struct box_list {
    tocsin_level_box items[TOCSIN_MAX_ROOM_BOXES];
    uint32_t count;
} box_list;

/* Reads up to `most` numbers, and returns how many. A comma or a semicolon may follow each, but not as in "1,5". */
static size_t read_numbers(const char **text, float *numbers, size_t most) {
    size_t count = 0;
    for (*text = tocsin_skip_blanks(*text); count < most; count++) {
        double number = 0;
        const char *end = tocsin_read_number(*text, &number);
        if (!end || fabs(number) > TOCSIN_MAX_COORDINATE)
            break;
        const char *next = tocsin_skip_blanks(end);
        if (*next == ';' || (*next == ',' && tocsin_blank_bytes(next + 1)))
            next = tocsin_skip_blanks(next + 1);
        if (next == end && *end)
            break;
        numbers[count] = (float)number;
        *text = next;
    }
    return count;
}

/* Adds none if the text has a mistake, which is reported. */
static void read_boxes(tocsin_linker *linker, const char *text, tocsin_location where, box_list *boxes) {
    const uint32_t first = boxes->count;
    const char *rest = text;
    do {
        float n[BOX_NUMBERS];
        if (read_numbers(&rest, n, BOX_NUMBERS) < BOX_NUMBERS) {
            tocsin_link_error(linker, where,
                              "a box is two opposite corners, `x y z x y z`, with no number past %g, and not \"%.80s\"",
                              TOCSIN_MAX_COORDINATE, text);
            boxes->count = first;
            return;
        }
        if (boxes->count == TOCSIN_MAX_ROOM_BOXES) {
            tocsin_link_error(linker, where, "a room has at most %d boxes; the rest are left out",
                              TOCSIN_MAX_ROOM_BOXES);
            return;
        }
        boxes->items[boxes->count++] = (tocsin_level_box){.corner = {n[0], n[1], n[2]}, .opposite = {n[3], n[4], n[5]}};
    } while (*rest);
}

static bool are_flat_in_z(const tocsin_level_box *boxes, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        if (boxes[i].corner.z != boxes[i].opposite.z)
            return false;
    return true;
}

/* Each box turns about its own centre, so this carries those centres round the middle of them all. */
static void keep_together(tocsin_level_box *boxes, uint32_t count) {
    tocsin_bounds all = tocsin_bounds_none();
    for (uint32_t i = 0; i < count; i++) {
        const tocsin_box plain =
            tocsin_box_make(&(tocsin_level_box){.corner = boxes[i].corner, .opposite = boxes[i].opposite});
        tocsin_bounds_add(&all, &plain.own, 0);
    }
    const tocsin_box whole = tocsin_box_make(&(tocsin_level_box){
        {all.low[0], all.low[1], all.low[2]}, {all.high[0], all.high[1], all.high[2]}, boxes->turn_degrees});
    for (tocsin_level_box *box = boxes; whole.is_turned && box < boxes + count; box++) {
        const tocsin_vec3 from =
            tocsin_minus(tocsin_scaled(tocsin_plus(box->corner, box->opposite), 0.5F), whole.origin);
        const tocsin_vec3 to =
            tocsin_plus(tocsin_scaled(whole.axes[0], from.x),
                        tocsin_plus(tocsin_scaled(whole.axes[1], from.y), tocsin_scaled(whole.axes[2], from.z)));
        box->corner = tocsin_plus(box->corner, tocsin_minus(to, from));
        box->opposite = tocsin_plus(box->opposite, tocsin_minus(to, from));
    }
}

/* Turns the boxes from `first` on, as the node says. */
static void turn_boxes(tocsin_linker *linker, const tocsin_node *node, box_list *list, uint32_t first) {
    const tocsin_setting *setting = tocsin_node_get(node, TOCSIN_KEY_TURN);
    if (!setting)
        return;
    const char *rest = setting->value.text;
    float angles[3];
    const size_t angle_count = read_numbers(&rest, angles, 3);
    if (*rest || (angle_count != 1 && angle_count != 3)) {
        tocsin_link_error(linker, setting->where, "turn takes one angle in degrees, or three, not \"%.48s\"",
                          setting->value.text);
        return;
    }
    tocsin_level_box *boxes = list->items + first;
    const uint32_t count = list->count - first;
    const tocsin_vec3 degrees = angle_count == 3              ? (tocsin_vec3){angles[0], angles[1], angles[2]}
                                : are_flat_in_z(boxes, count) ? (tocsin_vec3){0, 0, angles[0]}
                                                              : (tocsin_vec3){0, angles[0], 0};
    for (uint32_t i = 0; i < count; i++)
        boxes[i].turn_degrees = degrees;
    if (count > 1)
        keep_together(boxes, count);
}

/* Those that the node turns come first, and then each <box> that has a turn of its own. */
static void gather_boxes(tocsin_linker *linker, const tocsin_node *node, box_list *boxes) {
    const tocsin_setting *own = tocsin_node_get(node, TOCSIN_KEY_BOXES);
    boxes->count = 0;
    if (own)
        read_boxes(linker, own->value.text, own->where, boxes);
    for (const tocsin_node *child = node->children; child; child = child->next)
        if (!tocsin_node_get(child, TOCSIN_KEY_TURN))
            read_boxes(linker, child->name, child->where, boxes);
    turn_boxes(linker, node, boxes, 0);
    for (const tocsin_node *child = node->children; child; child = child->next) {
        const uint32_t first = boxes->count;
        if (tocsin_node_get(child, TOCSIN_KEY_TURN)) {
            read_boxes(linker, child->name, child->where, boxes);
            turn_boxes(linker, child, boxes, first);
        }
    }
}

static bool is_outside(const tocsin_node *node) {
    return !node || tocsin_name_equals(node->name, TOCSIN_OUTSIDE_NAME);
}

tocsin_room_shape tocsin_room_walls(const tocsin_node *node) {
    const bool has_walls = !is_outside(node);
    return (tocsin_room_shape){
        .wall_gain = (float)tocsin_node_number(node, TOCSIN_KEY_WALL_GAIN, has_walls ? TOCSIN_USUAL_WALL_GAIN : 1),
        .wall_low_pass_hz = (float)tocsin_node_number(node, TOCSIN_KEY_WALL_LOW_PASS,
                                                      has_walls ? TOCSIN_USUAL_WALL_LOW_PASS_HZ : INFINITY)};
}

void tocsin_link_room(tocsin_linker *linker, tocsin_entry *entry) {
    const tocsin_node *node = entry->node;
    box_list boxes;
    gather_boxes(linker, node, &boxes);
    tocsin_room_shape room = tocsin_room_walls(node);
    if (boxes.count && is_outside(node)) {
        tocsin_link_error(linker, node->where, "the room \"%s\" is the rest of the world, so it takes no box",
                          node->name);
    } else if (boxes.count &&
               tocsin_link_spend(linker, tocsin_cost_of(0, boxes.count * sizeof *boxes.items), node->where)) {
        room.boxes = tocsin_link_copy(linker, boxes.items, boxes.count, sizeof *boxes.items);
        room.box_count = boxes.count;
    }
    entry->linked = tocsin_link_copy(linker, &room, 1, sizeof room);
}

void tocsin_link_portal(tocsin_linker *linker, tocsin_entry *entry) {
    const tocsin_node *node = entry->node;
    box_list boxes;
    gather_boxes(linker, node, &boxes);
    if (!tocsin_node_get(node, TOCSIN_KEY_BOXES))
        tocsin_link_error(linker, node->where, "the portal \"%s\" needs a `box`", node->name);
    else if (boxes.count > 1)
        tocsin_link_error(linker, node->where, "the portal \"%s\" has several boxes: give each a portal of its own",
                          node->name);
    if (boxes.count)
        entry->linked = tocsin_link_copy(linker, boxes.items, 1, sizeof *boxes.items);
}

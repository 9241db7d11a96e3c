/* Portals that join nothing, and rooms that no sound can find a way into. */
#include "bank/checking.h"
#include "bank/rooms.h"

/* The rooms that portals lead between make an island, for which one of them stands. */
typedef struct member {
    uint32_t leader; /* a room of its island; itself if it is the one that stands for it */
    uint32_t size;   /* of the island that it stands for */
} member;

static uint32_t island_of(member *members, uint32_t room) {
    while (members[room].leader != room)
        room = members[room].leader;
    return room;
}

/* The smaller goes under the larger, which keeps the chains of leaders short. */
static void join(member *members, uint32_t a, uint32_t b) {
    a = island_of(members, a);
    b = island_of(members, b);
    if (a == b)
        return;
    const uint32_t larger = members[a].size < members[b].size ? b : a, smaller = larger == a ? b : a;
    members[smaller].leader = larger;
    members[larger].size += members[smaller].size;
}

static void check_portals(tocsin_checking *job, const tocsin_written_level *level, member *members) {
    for (uint32_t i = 0; i < level->portal_count; i++) {
        const tocsin_portal *portal = &level->portals[i];
        const uint32_t *sides = tocsin_level_portal_rooms(level->shape, i);
        if (sides[0] != sides[1])
            join(members, sides[0], sides[1]);
        else if (tocsin_node_get(portal->node, TOCSIN_KEY_ROOMS))
            tocsin_checking_say(job, TOCSIN_SEVERITY_WARNING, portal->node->where,
                                "the portal \"%s\" joins nothing: `rooms` must name two different rooms", portal->name);
        else
            tocsin_checking_say(job, TOCSIN_SEVERITY_WARNING, portal->node->where,
                                "the portal \"%s\" joins nothing: the room \"%s\" lies on both its sides", portal->name,
                                level->rooms[sides[0]].name);
    }
}

/* That of `outside`, unless no portal leads there, as in a dungeon; and then the largest. */
static uint32_t main_island(const tocsin_written_level *level, member *members) {
    uint32_t largest = island_of(members, TOCSIN_OUTSIDE);
    if (members[largest].size > 1)
        return largest;
    for (uint32_t i = 0; i < level->room_count; i++)
        if (members[island_of(members, i)].size > members[largest].size)
            largest = island_of(members, i);
    return largest;
}

static void check_reverb(tocsin_checking *job, const tocsin_written_level *level, uint32_t index) {
    const tocsin_room *room = &level->rooms[index];
    const tocsin_setting *absorption = tocsin_node_get(room->node, TOCSIN_KEY_ABSORPTION);
    if (absorption &&
        (room->reverb != TOCSIN_REVERB_BY_SIZE || tocsin_level_mean_free_path(level->shape, index, 1) == 0))
        tocsin_checking_say(job, TOCSIN_SEVERITY_WARNING, absorption->where,
                            "absorption does nothing: it is for a room that has a box, and no `reverb`");
}

bool tocsin_check_rooms(tocsin_checking *job) {
    const tocsin_written_level *level = tocsin_bank_level(job->bank);
    if (!level)
        return true;
    member *members = tocsin_arena_allocate(&job->arena, level->room_count, sizeof *members);
    if (!members)
        return false;
    for (uint32_t i = 0; i < level->room_count; i++)
        members[i] = (member){i, 1};
    check_portals(job, level, members);
    const uint32_t rest = main_island(level, members);
    for (uint32_t i = 0; i < level->room_count; i++) {
        const tocsin_room *room = &level->rooms[i];
        const uint32_t island = island_of(members, i);
        if (i != TOCSIN_OUTSIDE && island != rest)
            tocsin_checking_say(job, TOCSIN_SEVERITY_WARNING, room->node->where, "the room \"%s\" has no way in: %s",
                                room->name,
                                members[island].size == 1 ? "no portal leads to it"
                                                          : "none of its portals leads from the rest of the level");
        check_reverb(job, level, i);
    }
    return true;
}

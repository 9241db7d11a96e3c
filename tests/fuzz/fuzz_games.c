/* The text formats of other games: a bundle of 0 A.D.'s XML, id Tech's scripts and file lists, or an NPC's files. */
#include "fuzz/harness.h"

#include "tocsin/npc.h"

static void run_ogre(tocsin_bank *bank) {
    tocsin_npc_type type;
    if (!explained(tocsin_npc_type_load(&fuzz_context, bank, "ogre", &type)))
        return;
    for (uint32_t i = 0; i < type.animation_count; i++)
        REQUIRE(tocsin_npc_frame_at(&type.animations[i], 777).step <= type.animations[i].frames);
    tocsin_npc_world *world = NULL;
    tocsin_npc ogre, player;
    REQUIRE(tocsin_npc_world_create(&(tocsin_npc_world_desc){.context = fuzz_context, .bank = bank, .seed = 1},
                                    &world) == TOCSIN_OK);
    REQUIRE(tocsin_npc_add(world, &(tocsin_npc_desc){.type = &type, .skin = "red"}, &ogre) == TOCSIN_OK);
    REQUIRE(tocsin_npc_add(world, &(tocsin_npc_desc){.pose.position = {100, 0, 0}}, &player) == TOCSIN_OK);
    touch(tocsin_npc_get_texture(world, ogre, "head"));
    tocsin_npc_hurt(world, ogre, player);
    for (int tick = 0; tick < 3; tick++) {
        const tocsin_npc_intent *intents = NULL;
        size_t count = 0;
        REQUIRE(tocsin_npc_tick(world, 700, &intents, &count) == TOCSIN_OK && count == 1);
        REQUIRE(isfinite(intents->muzzle.x) && isfinite(intents->reaction.goal.x));
    }
    tocsin_npc_world_destroy(world);
}

bool fuzz(const uint8_t *data, size_t bytes) {
    static bundle files;
    bundle_parse(&files, data, bytes);
    tocsin_engine *engine = fuzz_engine();
    /* Only the folder's name tells Enemy Territory from Wolfenstein. */
    const bool used = fuzz_source(engine, bundle_source(&files, bytes % 2 ? "etmain" : "main"));
    run_ogre(tocsin_get_bank(engine));
    tocsin_destroy(engine);
    return used;
}

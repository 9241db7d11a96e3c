#include "crypt.h"

#include <math.h>
#include <stdio.h>

/* Rows of animations.txt. */
enum {
    DEATH = 1,
    STAND = 7,
    WALK = 9,
    PAIN = 14,
};

enum {
    RAYS_PER_UPDATE = 4
};

/* Units a second. */
#define PLAYER_SPEED 320
#define OGRE_SPEED 200
#define BOLT_SPEED 900
#define SPEED_OF_SOUND (343.3F * 40)
#define STRIDE_UNITS 130
#define HIT_UNITS 34

static tocsin_vec3 toward(tocsin_vec3 from, tocsin_vec3 to) {
    return (tocsin_vec3){to.x - from.x, 0, to.z - from.z};
}

static float length(tocsin_vec3 vector) {
    return hypotf(vector.x, vector.z);
}

static bool sees(void *user, tocsin_npc viewer, tocsin_vec3 from, tocsin_npc seen, tocsin_vec3 to) {
    (void)user, (void)viewer, (void)seen;
    return level_is_clear(from, to);
}

/* The engine asks only about sounds in the player's room, so this finds pillars and corners. */
static float obstructs(void *user, const tocsin_ray *ray) {
    (void)user;
    return level_is_clear(ray->from, ray->to) ? 0 : 1;
}

static void say(const crypt_game *game, const body *self, const char *script) {
    tocsin_play_desc desc = tocsin_play_defaults();
    desc.emitter = self->emitter;
    tocsin_play(game->engine, script, &desc);
}

static void spawn(crypt_game *game, body *self, tocsin_vec3 position, const char *skin) {
    *self = (body){.pose.position = position, .health = 3, .animation = STAND};
    self->emitter = tocsin_emitter_create(game->engine, position);
    tocsin_npc_add(
        game->world,
        &(tocsin_npc_desc){.type = skin ? &game->ogre : NULL, .pose = self->pose, .skin = skin, .user = self},
        &self->npc);
}

/* The ogres hear a shot round the doorways, as the player does. An edit to rooms.xml makes a new bank. */
static void follow_rooms(crypt_game *game) {
    tocsin_bank *bank = tocsin_get_bank(game->engine);
    if (bank != game->path_bank) {
        tocsin_paths_destroy(game->paths);
        game->paths = NULL;
        if (tocsin_paths_create(NULL, bank, &game->paths) == TOCSIN_OK)
            game->path_bank = bank;
        tocsin_npc_world_set_paths(game->world, game->paths);
    }
    if (game->paths && tocsin_paths_get_portal(game->paths, "door", NULL))
        tocsin_paths_set_portal(game->paths, "door", level_is_door_open() ? 1 : 0);
}

static void start_drips(crypt_game *game, tocsin_vec3 position) {
    game->drips = position;
    tocsin_play_desc desc = tocsin_play_defaults();
    desc.position = &position;
    tocsin_play(game->engine, "drips", &desc);
}

bool crypt_open(crypt_game *game, tocsin_engine *engine) {
    *game = (crypt_game){.engine = engine, .body_count = 1};
    game->own = own_sounds_begin_level(engine);
    const tocsin_npc_world_desc desc = {.bank = tocsin_get_bank(engine), .sees = sees};
    tocsin_animator_desc animator = tocsin_animator_defaults();
    animator.properties = "";
    /* Each ogre has its own steps, however many walk. */
    if (tocsin_npc_type_load(NULL, desc.bank, "ogre", &game->ogre) != TOCSIN_OK ||
        tocsin_npc_world_create(&desc, &game->world) != TOCSIN_OK ||
        tocsin_animator_create(engine, &animator, &game->animator) != TOCSIN_OK)
        return false;
    level_set_door_open(true);
    tocsin_set_ray_callback(engine, obstructs, NULL, RAYS_PER_UPDATE);
    for (int row = 0; row < LEVEL_ROWS; row++) {
        for (int column = 0; column < LEVEL_COLUMNS; column++) {
            const char tile = level_tile(column, row);
            if (tile == '@')
                spawn(game, &game->bodies[0], level_centre(column, row), NULL);
            else if (tile == '*')
                start_drips(game, level_centre(column, row));
            else if (tile == 'o' || tile == 'B')
                spawn(game, &game->bodies[game->body_count++], level_centre(column, row),
                      tile == 'B' ? "butcher" : "default");
        }
    }
    return true;
}

void crypt_close(crypt_game *game) {
    tocsin_animator_destroy(game->animator);
    tocsin_npc_world_destroy(game->world);
    tocsin_paths_destroy(game->paths);
    own_sounds_end_level(game->engine, game->own);
}

static void launch(crypt_game *game, body *shooter, tocsin_vec3 origin, tocsin_vec3 target) {
    game->bolts[game->next_bolt++ % MOST_BOLTS] = (bolt){shooter, origin, origin, toward(origin, target)};
    tocsin_npc_weapon_fired(game->world, shooter->npc);
    say(game, shooter, "shot");
}

void crypt_shoot(crypt_game *game, tocsin_vec3 target) {
    launch(game, game->bodies, game->bodies[0].pose.position, target);
}

void crypt_use_door(crypt_game *game) {
    for (const body *self = game->bodies; self < game->bodies + game->body_count; self++)
        if (self->health && level_blocks_door(self->pose.position))
            return;
    level_set_door_open(!level_is_door_open());
    tocsin_set_portal(game->engine, "door", level_is_door_open() ? 1 : 0);
    puts(level_is_door_open() ? "the door opens" : "the door shuts");
}

static void animate(body *self, int animation) {
    self->animation_ms = self->animation == animation ? self->animation_ms : 0;
    self->animation = animation;
}

/* The player only cries out: this is a place to listen in. */
static void hurt(crypt_game *game, body *victim, const body *striker) {
    tocsin_npc_hurt(game->world, victim->npc, striker->npc);
    if (victim == game->bodies) {
        say(game, victim, "pain");
        own_sounds_ring_ears(game->engine, &game->ringing);
        return;
    }
    animate(victim, --victim->health ? PAIN : DEATH);
    if (!victim->health)
        tocsin_npc_remove(game->world, victim->npc);
}

static void fly(crypt_game *game, bolt *self, float seconds) {
    const float scale = BOLT_SPEED * seconds / fmaxf(length(self->direction), 1e-3F);
    const tocsin_vec3 before = self->position;
    self->position.x += self->direction.x * scale;
    self->position.z += self->direction.z * scale;
    for (body *victim = game->bodies; self->shooter && victim < game->bodies + game->body_count; victim++) {
        if (victim != self->shooter && victim->health &&
            length(toward(self->position, victim->pose.position)) < HIT_UNITS) {
            hurt(game, victim, self->shooter);
            self->shooter = NULL;
        }
    }
    const bool hits_wall = self->shooter && level_is_solid(self->position);
    if (hits_wall) {
        tocsin_play_desc desc = tocsin_play_defaults();
        desc.position = &before; /* or the wall that it is in would hide it */
        desc.properties = "near=200";
        tocsin_play(game->engine, RICOCHET, &desc);
    }
    if (!self->shooter || length(self->direction) == 0 || hits_wall)
        self->shooter = NULL;
    else
        tocsin_npc_projectile_flies(game->world,
                                    &(tocsin_npc_projectile){self->shooter->npc, self->origin, self->position, false});
}

static void walk(crypt_game *game, body *self, tocsin_vec3 direction, float distance) {
    self->pose.facing = direction;
    self->pose.position = level_walk(self->pose.position, direction, distance);
    tocsin_npc_move(game->world, self->npc, &self->pose);
    tocsin_emitter_move(game->engine, self->emitter, self->pose.position);
}

static void move_player(crypt_game *game, tocsin_vec3 direction, float seconds) {
    body *player = game->bodies;
    const tocsin_vec3 before = player->pose.position;
    walk(game, player, direction, PLAYER_SPEED * seconds);
    game->stride += length(toward(before, player->pose.position));
    if (game->stride > STRIDE_UNITS) {
        game->stride = 0;
        say(game, player, "step");
    }
    tocsin_listener listener = tocsin_listener_defaults();
    listener.position = player->pose.position;
    listener.speed_of_sound = SPEED_OF_SOUND; /* which also tells the reverbs how large the rooms are */
    tocsin_set_listener(game->engine, 0, &listener);
    if (level_tile_at(player->pose.position) == '~' && level_tile_at(before) != '~') {
        tocsin_play_desc desc = tocsin_play_defaults();
        desc.position = &(tocsin_vec3){4 * TILE_UNITS, 0, 3 * TILE_UNITS};
        tocsin_play(game->engine, "slaughter", &desc);
    }
}

static void obey(crypt_game *game, const tocsin_npc_intent *intent, float seconds) {
    static const char *const news[] = {[TOCSIN_NPC_CAUSE_ENEMY] = "sees you",
                                       [TOCSIN_NPC_CAUSE_FRIEND] = "comes to help",
                                       [TOCSIN_NPC_CAUSE_WEAPON] = "heard the shot",
                                       [TOCSIN_NPC_CAUSE_CALM] = "calms down"};
    body *self = intent->user;
    const tocsin_npc_reaction *reaction = &intent->reaction;
    if (intent->changed && news[reaction->cause])
        printf("ogre %d %s\n", (int)(self - game->bodies), news[reaction->cause]);
    if (intent->state > self->state)
        say(game, self, "ogre_growl");
    self->state = intent->state;
    if (self->animation == PAIN && !tocsin_npc_frame_at(&game->ogre.animations[PAIN - 1], self->animation_ms).finished)
        return;
    const bool goes = intent->state != TOCSIN_NPC_STATE_RELAXED &&
                      length(toward(self->pose.position, reaction->goal)) > game->ogre.traits.reach * 0.8F;
    animate(self, goes ? WALK : STAND);
    if (goes)
        walk(game, self, level_way(self->pose.position, reaction->goal), OGRE_SPEED * seconds);
    if (intent->blow == TOCSIN_NPC_BLOW_FAR)
        launch(game, self, intent->muzzle, reaction->goal);
    else if (intent->blow == TOCSIN_NPC_BLOW_MELEE)
        hurt(game, game->bodies, self);
}

/* The ogres' steps and cries are in their sounds.txt. */
static void sound_ogres(crypt_game *game, uint32_t elapsed_ms) {
    tocsin_entity entities[MOST_BODIES];
    for (int i = 1; i < game->body_count; i++) {
        body *self = &game->bodies[i];
        char name[32];
        snprintf(name, sizeof name, "npc/ogre/%d", self->animation);
        entities[i - 1] = (tocsin_entity){
            .id = (uint64_t)i,
            .animation = tocsin_animator_find(game->animator, name),
            .frame = tocsin_npc_frame_at(&game->ogre.animations[self->animation - 1], self->animation_ms).step,
            .position = self->pose.position,
            .emitter = self->emitter};
        self->animation_ms += elapsed_ms;
    }
    tocsin_animate(game->animator, entities, (size_t)game->body_count - 1);
}

void crypt_advance(crypt_game *game, tocsin_vec3 direction, uint32_t elapsed_ms) {
    const float seconds = (float)elapsed_ms / 1000;
    follow_rooms(game);
    move_player(game, direction, seconds);
    for (bolt *self = game->bolts; self < game->bolts + MOST_BOLTS; self++)
        if (self->shooter)
            fly(game, self, seconds);
    const tocsin_npc_intent *intents = NULL;
    size_t count = 0;
    tocsin_npc_tick(game->world, elapsed_ms, &intents, &count);
    for (size_t i = 0; i < count; i++)
        obey(game, &intents[i], seconds);
    sound_ogres(game, elapsed_ms);
    tocsin_update(game->engine);
}

#include "fuzz/calls.h"

#include "scene/call_table.h"
#include "support/rig.h"

#include <float.h>

#define PICK(...) pick(game, (const char *const[]){__VA_ARGS__}, COUNT(((const char *const[]){__VA_ARGS__})))

void call_write_noise(uint8_t *data, size_t bytes, uint64_t seed) {
    for (size_t i = 0; i < bytes; i++)
        data[i] = (uint8_t)lround(rig_noise((int64_t)(seed << 24 | i)) * 32768);
}

uint8_t call_byte(caller *game) {
    return game->next < game->end ? *game->next++ : 0;
}

static const char *pick(caller *game, const char *const *texts, size_t count) {
    return texts[call_byte(game) % count];
}

/* From 0 to `most`, or now and then absurd. */
static float number(caller *game, float most) {
    static const float absurd[] = {NAN, INFINITY, -INFINITY, FLT_MAX, -FLT_MAX, 1e-42F,
                                   -1,  1e9F,     1e5F,      -0.0F,   3e19F,    1e-20F};
    const size_t byte = call_byte(game);
    return byte < 240 || game->is_tame ? most * (float)(byte % 17) / 16 : absurd[byte % COUNT(absurd)];
}

static int64_t frame(caller *game) {
    static const int64_t absurd[] = {INT64_MAX, INT64_MIN, INT64_MAX - 100, -2, (int64_t)1 << 62, (int64_t)1 << 40, 0};
    const int64_t byte = call_byte(game);
    if (byte >= 240 && !game->is_tame)
        return absurd[byte % (int64_t)COUNT(absurd)];
    return byte < 128 ? TOCSIN_NOW : tocsin_get_clock(game->engine).earliest_frame + (byte - 150) * 13;
}

static tocsin_vec3 vector(caller *game) {
    const float x = number(game, 16) - 8, y = number(game, 4), z = number(game, 16) - 8;
    return (tocsin_vec3){x, y, z};
}

static tocsin_sound *sound(caller *game) {
    return &game->sounds[call_byte(game) % COUNT(game->sounds)];
}

static tocsin_emitter *emitter(caller *game) {
    return &game->emitters[call_byte(game) % COUNT(game->emitters)];
}

#define GROUPS "step", "forest", "yes", "theme", "band", "campaign", "a.wav", "track1", "extra", "lost", ""
#define ADDED "a.wav", "b", "track9.ogg", "extra", "lost", "../a", NULL
#define BUSES "effects", "sound", "music", "master", "voices", "hall", "extra", "lost"
#define ROOMS "cave", "cellar", "outside", "lost"
#define TEXTS(...) .texts = (const char *const[]){__VA_ARGS__}, .count = COUNT(((const char *const[]){__VA_ARGS__}))

/* Values that mean something to the sample. A value that has no hint gets what is usual for its type. */
typedef struct hint {
    const char *name;     /* of the parameter or member */
    const char *function; /* NULL for any */
    const char *const *texts;
    size_t count;
    float most; /* of a number */
} hint;

/* The first that fits holds. */
static const hint hints[] = {
    {"name", "tocsin_define", TEXTS("extra")},
    {"name", "tocsin_define_level", TEXTS("extra")},
    {"name", "tocsin_set_portal", TEXTS("door", "gate", "lost")},
    {"room", TEXTS(ROOMS, NULL)},
    {"openness", .most = 1},
    {"name", "tocsin_add_sound", TEXTS(ADDED)},
    {"name", "tocsin_remove_sound", TEXTS(ADDED)},
    {"set", TEXTS("level", "menu", "")},
    {"name", "tocsin_set_parameter", TEXTS("speed", "occlusion")},
    {"name", "tocsin_set_snapshot", TEXTS("pause")},
    {"name", "tocsin_set_own_effect", TEXTS("halve")},
    {"name", "tocsin_play_music", TEXTS(NULL, NULL, NULL, NULL, "theme", "campaign", "march", "journey", GROUPS)},
    {"stinger", TEXTS("step", "step", "step", "lost")},
    {"bus", "tocsin_set_effect", TEXTS("hall", "voices")},
    {"bus", TEXTS(BUSES)},
    {"effect", TEXTS("room", "delay")},
    {"settings", TEXTS("wet=4", "preset=cave", "time=0.3 feedback=0.95", "dry=1 wet=0", "lost=1")},
    {"actor", TEXTS("ox", "beast", "lost")},
    {"action", TEXTS("walk", "select", "call", "lost")},
    {"cue", TEXTS("chorus", "2", "lost")},
    {"files", TEXTS("pt-BR en", "en", "")},
    {"captions", TEXTS(NULL, "en")},
    {"sofa_path", TEXTS(NULL)},
    {"conditions", TEXTS("", "surface=grass", "surface= time=day", "language=pt", "surface=mud time=night", "=")},
    {"properties", TEXTS("looping=yes", "stream=yes", "looping=yes stream=yes pitch=16", "bus=extra", "class=order",
                         "limit=1 when_full=queue", "limit=2 when_full=drop", "class=narration fade_out=0.01",
                         "looping=yes loop_start=7f loop_end=8f", "delay=0.01 fade_in=0.01 priority=90",
                         "pitch=0.0625 low_pass=500", "every=0.01", "trim_start=9", "gain=", "send=hall:1")},
    {"xml",
     TEXTS("<bus name='extra' send='hall:1'><delay/></bus><group name='extra' bus='extra'><file>b</file></group>",
           "<bus name='extra' parent='music'/><bus name='voices' parent='extra'/><bus name='hall'/>",
           "<group name='forest' pitch='2' looping='yes'><file>a</file></group><channel name='orders'/>",
           "<group name='campaign'><layer play='forest'/><layer play='theme'/></group>",
           "<playlist name='theme'><file>track*</file></playlist><animation name='cart'/>",
           "<group name='step' stop_sound='step' start_sound='yes'><file>a</file></group>", "<group")},
    {"value", .most = 1},
    {"weight", .most = 1},
    {"pitch", .most = 4},
    {"queue_seconds", .most = 0.1F},
    {"view.width", .most = 32},
    {"view.height", .most = 32},
    {"view.earshot", .most = 4},
};

/* One call while its arguments are being made up. */
typedef struct draft {
    caller *game;
    const tocsin_call_row *row;
    tocsin_call_values values;
    tocsin_bank *bank; /* to release after the call */
    tocsin_place place;
    float samples[UINT8_MAX * 8]; /* a COUNT is one byte */
    tocsin_emitter emitters[UINT8_MAX];
    tocsin_vec3 vectors[UINT8_MAX];
    const char *texts[UINT8_MAX];
    tocsin_sound_desc sound;
    tocsin_turned_box boxes[2];
    tocsin_room_desc room;
    tocsin_portal_desc portal;
    tocsin_level_desc level;
} draft;

static const hint *find_hint(const draft *call, const tocsin_member *member) {
    for (const hint *it = hints; it < hints + COUNT(hints); it++)
        if (strcmp(it->name, member->name) == 0 && (!it->function || strcmp(it->function, call->row->function) == 0))
            return it;
    return NULL;
}

static uint32_t whole(caller *game, const char *name) {
    static const uint32_t rates_hz[] = {22050, 48000, 8000, 192000, 1, 0, UINT32_MAX};
    const uint8_t byte = call_byte(game);
    if (strcmp(name, "rate_hz") == 0)
        return rates_hz[byte % COUNT(rates_hz)];
    return strcmp(name, "channels") == 0 ? byte % 10U : strcmp(name, "cue_id") == 0 ? byte % 3U : byte;
}

static tocsin_target target(caller *game) {
    switch (call_byte(game) % 6) {
    case 0:
        return tocsin_on_bus(PICK(BUSES));
    case 1:
        return tocsin_on_emitter(*emitter(game));
    case 2:
        return tocsin_on_layer(*sound(game), "wind");
    default:
        return tocsin_on_sound(*sound(game));
    }
}

static void halve(void *user, float *const *planes, uint32_t channels, size_t frames) {
    (void)user;
    for (uint32_t channel = 0; channel < channels; channel++)
        for (size_t i = 0; i < frames; i++)
            planes[channel][i] /= 2;
}

#define VALUE(type) (*(tocsin_type_##type *)value)

/* One of the texts that a parameter of that name is given. */
static const char *hinted_text(draft *call, const char *name) {
    const hint *hinted = find_hint(call, &(tocsin_member){.name = name});
    return pick(call->game, hinted->texts, hinted->count);
}

static const float *make_up_samples(draft *call) {
    const float level = number(call->game, 1);
    for (size_t i = 0; i < COUNT(call->samples); i++)
        call->samples[i] = i % 3 ? level : -level;
    return call->samples;
}

/* As an encoded file it is a damaged one, which a recording would report again in its replay. */
static const tocsin_sound_desc *make_up_sound(draft *call) {
    caller *game = call->game;
    call->sound = tocsin_sound_defaults();
    call->sound.data = make_up_samples(call);
    call->sound.format = (tocsin_data_format)(game->is_tame ? 1 + call_byte(game) % 3 : call_byte(game) % 5);
    call->sound.bytes = call_byte(game) * (size_t)24;
    call->sound.rate_hz = whole(game, "rate_hz");
    call->sound.channels = 1 + call_byte(game) % 3U;
    return &call->sound;
}

static tocsin_turned_box make_up_box(caller *game) {
    const tocsin_vec3 corner = vector(game), opposite = vector(game);
    return (tocsin_turned_box){corner, opposite, {0, call_byte(game) % 2 ? number(game, 90) : 0, 0}};
}

static const tocsin_level_desc *make_up_level(draft *call) {
    caller *game = call->game;
    call->room = tocsin_room_defaults();
    call->room.name = PICK("cave", "cellar");
    call->room.reverb = PICK(NULL, "none", "cave", "hall");
    call->room.ambience = PICK(NULL, "forest", "a.wav");
    call->room.boxes = call->boxes;
    call->room.box_count = call_byte(game) % (COUNT(call->boxes) + 1);
    for (size_t i = 0; i < call->room.box_count; i++)
        call->boxes[i] = make_up_box(game);
    call->portal = tocsin_portal_defaults();
    call->portal.name = PICK("door", "gate");
    call->portal.box = make_up_box(game);
    if (call_byte(game) % 2) {
        call->portal.rooms[0] = call->room.name;
        call->portal.rooms[1] = "outside";
    }
    call->level = tocsin_level_defaults();
    call->level.rooms = &call->room;
    call->level.portals = &call->portal;
    call->level.room_count = call->level.portal_count = 1;
    return &call->level;
}

static float answer_ray(void *user, const tocsin_ray *ray) {
    (void)user;
    return ray->to.z > 2 ? NAN : ray->to.x - ray->from.x;
}

/* For the types that a scene cannot spell. */
static void make_up_unspelt(draft *call, tocsin_type_id type, void *value) {
    static const tocsin_effect_callbacks effect = {sizeof effect, .process = halve};
    caller *game = call->game;
    switch (type) {
    case TOCSIN_TYPE_COUNT:
        VALUE(COUNT) = call_byte(game);
        break;
    case TOCSIN_TYPE_SAMPLE_ARRAY:
        VALUE(SAMPLE_ARRAY) = make_up_samples(call);
        break;
    case TOCSIN_TYPE_PCM_ARRAY:
        VALUE(PCM_ARRAY) = make_up_samples(call);
        break;
    case TOCSIN_TYPE_PCM_FORMAT:
        VALUE(PCM_FORMAT) = (tocsin_data_format)(call_byte(game) % 5);
        break;
    case TOCSIN_TYPE_SOUND_DATA:
        VALUE(SOUND_DATA) = make_up_sound(call);
        break;
    case TOCSIN_TYPE_LEVEL_POINTER:
        VALUE(LEVEL_POINTER) = make_up_level(call);
        break;
    case TOCSIN_TYPE_TEXT_ARRAY:
        for (size_t i = 0; i < COUNT(call->texts); i++)
            call->texts[i] = i < 2 ? PICK("*", "track*", GROUPS) : call->texts[i % 2];
        VALUE(TEXT_ARRAY) = call->texts;
        break;
    case TOCSIN_TYPE_EMITTER_ARRAY:
        call->emitters[0] = *emitter(game);
        call->emitters[1] = *emitter(game);
        VALUE(EMITTER_ARRAY) = call->emitters;
        break;
    case TOCSIN_TYPE_VECTOR_ARRAY:
        call->vectors[0] = vector(game);
        VALUE(VECTOR_ARRAY) = call->vectors;
        break;
    case TOCSIN_TYPE_NAME_ID: /* now and then one that the engine never gave */
        VALUE(NAME_ID) =
            call_byte(game) > 240 ? (tocsin_name_id){UINT32_MAX} : tocsin_find_name(game->engine, PICK(GROUPS));
        break;
    case TOCSIN_TYPE_CONDITIONS_ID:
        VALUE(CONDITIONS_ID) = tocsin_find_conditions(game->engine, hinted_text(call, "conditions"));
        break;
    case TOCSIN_TYPE_PROPERTIES_ID:
        VALUE(PROPERTIES_ID) = tocsin_find_properties(game->engine, hinted_text(call, "properties"));
        break;
    case TOCSIN_TYPE_SOUND_OUT:
        VALUE(SOUND_OUT) = &call->values.sound;
        break;
    case TOCSIN_TYPE_PLACE_OUT:
        VALUE(PLACE_OUT) = call_byte(game) % 2 ? &call->place : NULL;
        break;
    case TOCSIN_TYPE_BANK:
        tocsin_lock_engine(game->engine);
        tocsin_bank_load(&tocsin_get_desc(game->engine)->context, tocsin_get_bank(game->engine), &game->source,
                         &call->bank);
        tocsin_unlock_engine(game->engine);
        VALUE(BANK) = call->bank;
        break;
    case TOCSIN_TYPE_STATE_OUT:
        VALUE(STATE_OUT) = &game->state;
        break;
    case TOCSIN_TYPE_STATE_BYTES_OUT:
        VALUE(STATE_BYTES_OUT) = &game->state_bytes;
        break;
    case TOCSIN_TYPE_STATE:
        VALUE(STATE) = game->state;
        break;
    case TOCSIN_TYPE_STATE_BYTES:
        VALUE(STATE_BYTES) = game->state_bytes;
        break;
    case TOCSIN_TYPE_RAY_CALLBACK:
        VALUE(RAY_CALLBACK) = call_byte(game) % 4 ? answer_ray : NULL;
        break;
    case TOCSIN_TYPE_USER:
        VALUE(USER) = NULL;
        break;
    case TOCSIN_TYPE_CALLBACKS:
        VALUE(CALLBACKS) = call_byte(game) % 2 ? &effect : NULL;
        break;
    default:
        fprintf(stderr, "the call fuzzer cannot make up a %s\n", tocsin_types[type].c_type);
        abort();
    }
}

static void make_up_value(draft *call, const tocsin_member *member, tocsin_type_id type, void *value) {
    caller *game = call->game;
    const hint *hinted = find_hint(call, member);
    switch (type) {
    case TOCSIN_TYPE_BOOL:
        VALUE(BOOL) = call_byte(game) % 2;
        break;
    case TOCSIN_TYPE_OUTPUT: /* not headphones, whose HRTF takes half a second to read */
        VALUE(OUTPUT) = (tocsin_output)(call_byte(game) % 4);
        break;
    case TOCSIN_TYPE_SYNC:
        VALUE(SYNC) = (tocsin_sync)(call_byte(game) % 6);
        break;
    case TOCSIN_TYPE_LISTENER_INDEX:
        VALUE(LISTENER_INDEX) = call_byte(game) % (TOCSIN_MAX_LISTENERS + 1);
        break;
    case TOCSIN_TYPE_WHOLE:
        VALUE(WHOLE) = whole(game, member->name);
        break;
    case TOCSIN_TYPE_USER_VALUE:
        VALUE(USER_VALUE) = call_byte(game) * (UINT64_MAX / UINT8_MAX);
        break;
    case TOCSIN_TYPE_PASS:
        VALUE(PASS) = frame(game) / 500;
        break;
    case TOCSIN_TYPE_NUMBER:
    case TOCSIN_TYPE_PAIR:
    case TOCSIN_TYPE_GAIN:
    case TOCSIN_TYPE_PITCH:
    case TOCSIN_TYPE_SECONDS:
        VALUE(NUMBER) = number(game, hinted ? hinted->most : type == TOCSIN_TYPE_SECONDS ? 0.05F : 2);
        break;
    case TOCSIN_TYPE_FILE_SECONDS:
    case TOCSIN_TYPE_FILE_FRAME:
        VALUE(FILE_FRAME) = number(game, type == TOCSIN_TYPE_FILE_FRAME ? 1200 : 0.1F);
        break;
    case TOCSIN_TYPE_FRAME:
    case TOCSIN_TYPE_START_FRAME:
        VALUE(FRAME) = frame(game);
        break;
    case TOCSIN_TYPE_VECTOR:
        VALUE(VECTOR) = vector(game);
        break;
    case TOCSIN_TYPE_TEXT:
    case TOCSIN_TYPE_TERMS:
        VALUE(TEXT) = hinted ? pick(game, hinted->texts, hinted->count) : PICK(GROUPS);
        break;
    case TOCSIN_TYPE_PATH:
        if (call->row == &tocsin_call_rows[TOCSIN_CALL_unload])
            VALUE(PATH) = PICK("extra", "extra", game->source.path);
        else
            VALUE(PATH) =
                hinted ? pick(game, hinted->texts, hinted->count) : PICK("lost", game->folder ? game->folder : "lost");
        break;
    case TOCSIN_TYPE_SOUND:
        VALUE(SOUND) = *sound(game);
        break;
    case TOCSIN_TYPE_EMITTER:
        VALUE(EMITTER) = *emitter(game);
        break;
    case TOCSIN_TYPE_TARGET:
        VALUE(TARGET) = target(game);
        break;
    default:
        make_up_unspelt(call, type, value);
    }
}

/* Every parameter gets a value, though a description is now and then NULL. Half of a struct's members keep theirs. */
static void make_up(draft *call, const tocsin_member *members, void *owner) {
    const bool is_struct = members != call->row->parameters;
    unsigned chosen = 0;
    for (size_t i = 0; members[i].name; i++) {
        void *value = (char *)owner + members[i].offset;
        tocsin_type_id type = members[i].type;
        chosen = !is_struct ? 1 : i % 8 ? chosen / 2 : call_byte(call->game);
        if (chosen % 2 == 0 && !tocsin_types[type].members)
            continue;
        if (tocsin_types[type].pointee) {
            if (!is_struct && call_byte(call->game) > 230)
                continue;
            type = tocsin_types[type].pointee;
            value = tocsin_call_values_point(&call->values, value, type);
        }
        if (tocsin_types[type].members)
            make_up(call, tocsin_types[type].members, value);
        else
            make_up_value(call, &members[i], type, value);
    }
}

static void save_a_copy(caller *game) {
    tocsin_lock_engine(game->engine);
    const void *data = NULL;
    size_t bytes = 0;
    if (tocsin_save_state(game->engine, &data, &bytes) == TOCSIN_OK && bytes <= game->state_copy_bytes) {
        game->state = memcpy(game->state_copy, data, bytes);
        game->state_bytes = bytes;
    }
    tocsin_unlock_engine(game->engine);
}

static void make_call(caller *game, tocsin_call_id id) {
    draft call = {game, &tocsin_call_rows[id], .bank = NULL};
    if (game->is_recordable && call.row->line_of == TOCSIN_CALL_COUNT)
        return;
    if (id == TOCSIN_CALL_save_state && game->state_copy) {
        save_a_copy(game);
        return;
    }
    make_up(&call, call.row->parameters, &call.values.arguments);
    tocsin_any_value result;
    call.row->invoke(game->engine, &call.values.arguments, &result);
    tocsin_bank_release(call.bank);
    if (call.row->result == TOCSIN_TYPE_EMITTER)
        *emitter(game) = result.as_EMITTER;
    else if (tocsin_call_row_starts_sound(call.row))
        *sound(game) = call.row->result == TOCSIN_TYPE_SOUND ? result.as_SOUND : call.values.sound;
}

static void run_strategy(caller *game) {
    if (!game->strategy)
        return;
    const tocsin_unit unit = {"ox", call_byte(game) % 3U};
    tocsin_entity entity = {.id = unit.player, .actor = "ox"};
    entity.animation = tocsin_animator_find(tocsin_strategy_animator(game->strategy), PICK("cart", "walk", "lost"));
    entity.fraction = number(game, 2);
    entity.position = vector(game);
    entity.emitter = *emitter(game);
    entity.frame = (uint32_t)frame(game);
    const uint8_t kind = call_byte(game);
    entity.by_fraction = kind & 8;
    entity.created = kind & 16;
    entity.facing = kind;
    if (kind % 4 == 0)
        tocsin_strategy_select(game->strategy, &unit, 1);
    else if (kind % 4 == 1)
        tocsin_strategy_blow(
            game->strategy,
            &(tocsin_blow){{"beast", 2}, unit, entity.position.x, entity.position.z, entity.fraction * 20, true});
    else if (kind % 4 == 2)
        tocsin_strategy_narrate(game->strategy, PICK(GROUPS), unit.player);
    else
        tocsin_strategy_music(game->strategy, kind & 4 ? "menu" : NULL, NULL);
    tocsin_strategy_update(game->strategy, &entity, 1);
}

static void read_back(caller *game) {
    tocsin_sound_info infos[4];
    tocsin_target_status status;
    tocsin_reading reading;
    char text[64];
    const tocsin_target asked = target(game);
    const size_t count = tocsin_list_sounds(game->engine, asked, infos, COUNT(infos));
    for (size_t i = 0; i < count && i < COUNT(infos); i++)
        if (!isfinite(infos[i].position.seconds) || !*infos[i].bus)
            abort();
    if (tocsin_get_target_status(game->engine, asked, &status) && !(status.gain.value >= 0 && status.pitch.value > 0))
        abort();
    if (tocsin_get_parameter(game->engine, *emitter(game), "occlusion", &reading) && !(reading.value <= 1))
        abort();
    if (tocsin_get_conditions(game->engine, *emitter(game), text, sizeof text) && strchr(text, '?'))
        abort();
    tocsin_get_user_value(game->engine, asked);
}

static void ask(caller *game) {
    const tocsin_sound its = *sound(game);
    tocsin_position position;
    tocsin_stream_status status;
    if (tocsin_get_position(game->engine, its, &position) && (!isfinite(position.frame) || !position.file))
        abort();
    if (tocsin_stream_get_status(game->engine, its, &status) && (status.queued_frames < 0 || status.free_frames < 0))
        abort();
    if (!isfinite(tocsin_get_shake(game->engine, call_byte(game) % 5).yaw_degrees))
        abort();
    tocsin_in_earshot(game->engine, vector(game));
    const char *name = PICK(GROUPS);
    tocsin_length length;
    tocsin_memory_cost cost;
    /* Another thread could remove the sound between the two answers. */
    tocsin_lock_engine(game->engine);
    if (tocsin_get_length(game->engine, name, &length) &&
        (!tocsin_has_sound(game->engine, name) || !(length.shortest_seconds <= length.seconds)))
        abort();
    tocsin_unlock_engine(game->engine);
    tocsin_has_sound(game->engine, name);
    tocsin_get_length(game->engine, name, &length);
    if (tocsin_get_cost(game->engine, &name, 1, &cost) == TOCSIN_OK && cost.new_bytes > cost.bytes)
        abort();
    read_back(game);
}

void call_once(caller *game) {
    /* Each row has one chance, and these have more, so that there are sounds for the others to act on. */
    static const struct {
        tocsin_call_id id;
        size_t chances;
    } frequent[] = {
        {TOCSIN_CALL_play, 16},      {TOCSIN_CALL_play_action, 4},    {TOCSIN_CALL_stop, 2},
        {TOCSIN_CALL_set_paused, 4}, {TOCSIN_CALL_set_gain, 2},       {TOCSIN_CALL_set_pitch, 2},
        {TOCSIN_CALL_seek, 2},       {TOCSIN_CALL_emitter_create, 3}, {TOCSIN_CALL_set_listener, 4},
        {TOCSIN_CALL_mix_in, 3},     {TOCSIN_CALL_play_music, 5},     {TOCSIN_CALL_stop_when, 1},
        {TOCSIN_CALL_define, 2},     {TOCSIN_CALL_stream_push, 3},    {TOCSIN_CALL_set_effect, 1},
    };
    enum {
        OTHER_CHANCES = 12
    };
    size_t chances = OTHER_CHANCES + TOCSIN_CALL_COUNT;
    for (size_t i = 0; i < COUNT(frequent); i++)
        chances += frequent[i].chances;
    size_t drawn = call_byte(game) * chances / 256;
    if (drawn < OTHER_CHANCES) {
        (drawn % 2 ? run_strategy : ask)(game);
        return;
    }
    drawn -= OTHER_CHANCES;
    size_t at = 0;
    while (at < COUNT(frequent) && drawn >= frequent[at].chances)
        drawn -= frequent[at++].chances;
    make_call(game, at < COUNT(frequent) ? frequent[at].id : (tocsin_call_id)drawn);
}

/* The verbs of tocsin/animation.h. The scene keeps the array of entities that a game would hand over. */
#include "scene/scene.h"

static tocsin_result make_animator(tocsin_scene *scene, const char *properties) {
    tocsin_animator_desc desc = tocsin_animator_defaults();
    if (properties)
        desc.properties = properties;
    return tocsin_animator_create(scene->engine, &desc, &scene->animator);
}

static tocsin_result animator(const tocsin_call *call) {
    if (call->scene->animator)
        return tocsin_call_fail(call, TOCSIN_ERROR_DATA, "`animator` comes once, before the first `entity`");
    return make_animator(call->scene, call->arguments[0].text);
}

static tocsin_result need_animator(tocsin_scene *scene) {
    return scene->animator ? TOCSIN_OK : make_animator(scene, NULL);
}

static void read_entity(const tocsin_call *call, tocsin_entity *entity) {
    const tocsin_argument *on = tocsin_call_find(call, "on");
    const char *actor = tocsin_call_text(call, "actor"), *conditions = tocsin_call_text(call, "with");
    entity->position = tocsin_call_vector(call, "X Y Z", entity->position);
    entity->frame = (uint32_t)tocsin_call_number(call, "frame", entity->frame);
    entity->fraction = tocsin_call_float(call, "fraction", entity->fraction);
    entity->by_fraction =
        tocsin_call_find(call, "fraction") || (entity->by_fraction && !tocsin_call_find(call, "frame"));
    entity->facing = (uint32_t)tocsin_call_number(call, "facing", entity->facing);
    entity->hidden = tocsin_call_number(call, "hidden", entity->hidden) != 0;
    entity->created = tocsin_call_number(call, "created", entity->created) != 0;
    entity->emitter = on ? on->named->emitter : entity->emitter;
    entity->actor = actor ? actor : entity->actor;
    entity->conditions = conditions ? conditions : entity->conditions;
}

/* What a line leaves out stays as it was. */
static tocsin_result entity(const tocsin_call *call) {
    tocsin_scene *scene = call->scene;
    tocsin_named *named = call->arguments[0].named;
    const tocsin_result result = need_animator(scene);
    if (result != TOCSIN_OK)
        return result;
    if (!named->entity_number) {
        if (!TOCSIN_RESERVE(scene->context, scene->entity_names, scene->entities.count + 1) ||
            !TOCSIN_PUSH(scene->context, scene->entities, (tocsin_entity){.id = ++scene->last_entity_id}))
            return tocsin_fail_memory(scene->context);
        named->entity_number = scene->entities.count;
        scene->entity_names.items[named->entity_number - 1] = named;
    }
    tocsin_entity *kept = &scene->entities.items[named->entity_number - 1];
    const char *animation = tocsin_call_text(call, "animation");
    if (animation) {
        kept->animation = tocsin_animator_find(scene->animator, animation);
        kept->frame = 0;
        kept->fraction = 0;
    }
    read_entity(call, kept);
    if (animation && !tocsin_animator_is_defined(scene->animator, kept->animation))
        return tocsin_call_fail(call, TOCSIN_ERROR_NOT_FOUND, "there is no animation \"%s\"", animation);
    return TOCSIN_OK;
}

static tocsin_result forget(const tocsin_call *call) {
    tocsin_scene *scene = call->scene;
    tocsin_named *named = call->arguments[0].named;
    if (!named->entity_number)
        return tocsin_call_fail(call, TOCSIN_ERROR_NOT_FOUND, "no entity is called \"%s\"", named->name);
    const size_t at = named->entity_number - 1, last = --scene->entities.count;
    scene->entities.items[at] = scene->entities.items[last];
    scene->entity_names.items[at] = scene->entity_names.items[last];
    scene->entity_names.items[at]->entity_number = at + 1;
    named->entity_number = 0;
    return TOCSIN_OK;
}

tocsin_result tocsin_scene_hand_over(tocsin_scene *scene, bool is_heard) {
    tocsin_result result = need_animator(scene);
    if (scene->strategy)
        result = (is_heard ? tocsin_strategy_update : tocsin_strategy_catch_up)(scene->strategy, scene->entities.items,
                                                                                scene->entities.count);
    else if (result == TOCSIN_OK)
        result = (is_heard ? tocsin_animate : tocsin_animator_catch_up)(scene->animator, scene->entities.items,
                                                                        scene->entities.count);
    for (size_t i = 0; i < scene->entities.count; i++)
        scene->entities.items[i].created = false;
    return result;
}

static tocsin_result animate(const tocsin_call *call) {
    return tocsin_scene_hand_over(call->scene, true);
}

static tocsin_result catch_up(const tocsin_call *call) {
    return tocsin_scene_hand_over(call->scene, false);
}

const tocsin_verb tocsin_animation_verbs[] = {
    {"entity", entity,
     TOCSIN_FIELDS(TOCSIN_NEEDS("NAME", NAME), TOCSIN_TAKES("X Y Z", VECTOR), TOCSIN_OPTION("frame", "N", WHOLE),
                   TOCSIN_OPTION("fraction", "FRACTION", NUMBER), TOCSIN_OPTION("animation", "ANIMATION", TEXT),
                   TOCSIN_OPTION("facing", "N", WHOLE), TOCSIN_OPTION("hidden", "no|yes", WORD),
                   TOCSIN_OPTION("created", "no|yes", WORD), TOCSIN_OPTION("on", "EMITTER", EMITTER),
                   TOCSIN_OPTION("actor", "ACTOR", TEXT), TOCSIN_OPTION("with", "KEY=VALUE...", TERMS))},
    {"forget", forget, TOCSIN_FIELDS(TOCSIN_NEEDS("ENTITY", NAME))},
    {"animate", animate, .fields = NULL},
    {"catch_up", catch_up, .fields = NULL},
    {"animator", animator, TOCSIN_FIELDS(TOCSIN_NEEDS("PROPERTY=VALUE...", TERMS))},
    {0},
};

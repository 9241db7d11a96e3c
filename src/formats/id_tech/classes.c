/* What each game does with a sound when its script says nothing. */
#include "formats/id_tech/scripts.h"

typedef struct game_class {
    const char *name;
    struct {
        tocsin_key key;
        const char *text;
    } settings[6];
} game_class;

/* Wolfenstein plays the file that it played longest ago. */
static const game_class quake = {"quake3",
                                 {{TOCSIN_KEY_DISTANCE_MODEL, "linear"},
                                  {TOCSIN_KEY_NEAR, "80"},
                                  {TOCSIN_KEY_FAR, "1330"},
                                  {TOCSIN_KEY_PAN_LAW, "linear"},
                                  {TOCSIN_KEY_ORDER, "reverse"}}};

static const game_class enemy_territory = {"enemy_territory",
                                           {{TOCSIN_KEY_DISTANCE_MODEL, "linear"},
                                            {TOCSIN_KEY_NEAR, "80"},
                                            {TOCSIN_KEY_FAR, "1330"},
                                            {TOCSIN_KEY_PAN_LAW, "compensated"}}};

/* 1 m and 10 m in inches. A shader's default volume is doom.c's to set, since a bare file has none. */
static const game_class doom = {"doom3",
                                {{TOCSIN_KEY_DISTANCE_MODEL, "squared"},
                                 {TOCSIN_KEY_NEAR, "39.37008"},
                                 {TOCSIN_KEY_FAR, "393.7008"},
                                 {TOCSIN_KEY_PAN_STEREO, "no"}}};

static const game_class quake4 = {"quake4",
                                  {{TOCSIN_KEY_DISTANCE_MODEL, "squared"},
                                   {TOCSIN_KEY_NEAR, "40"},
                                   {TOCSIN_KEY_FAR, "400"},
                                   {TOCSIN_KEY_PAN_STEREO, "no"}}};

static const game_class *class_of(tocsin_dialect dialect) {
    static const game_class *const classes[] = {[TOCSIN_DIALECT_QUAKE] = &quake,
                                                [TOCSIN_DIALECT_WOLFENSTEIN] = &quake,
                                                [TOCSIN_DIALECT_ENEMY_TERRITORY] = &enemy_territory,
                                                [TOCSIN_DIALECT_DOOM] = &doom,
                                                [TOCSIN_DIALECT_QUAKE4] = &quake4};
    return classes[dialect];
}

bool tocsin_script_has_class(const tocsin_script_reader *reader, tocsin_dialect dialect) {
    return tocsin_source_find(reader->source, TOCSIN_WITH_EARLIER, TOCSIN_ELEMENT_CLASS, class_of(dialect)->name) !=
           NULL;
}

const char *tocsin_script_class(tocsin_dialect dialect) {
    return class_of(dialect)->name;
}

const char *tocsin_script_define_class(tocsin_script_reader *reader, tocsin_dialect dialect, tocsin_location where) {
    static const char *const channels[] = {TOCSIN_SCRIPT_CHANNELS};
    tocsin_source *source = reader->source;
    const game_class *game = class_of(dialect);
    if (tocsin_source_find(source, TOCSIN_THIS_SOURCE, TOCSIN_ELEMENT_CLASS, game->name))
        return game->name;
    tocsin_node *node = tocsin_source_define(source, TOCSIN_ELEMENT_CLASS, game->name, where);
    for (size_t i = 0; game->settings[i].text; i++)
        tocsin_node_set(source, node, game->settings[i].key, game->settings[i].text, TOCSIN_NOWHERE);
    for (size_t i = 0; i < TOCSIN_COUNT(channels); i++) {
        tocsin_node *channel = tocsin_source_redefine(source, TOCSIN_ELEMENT_CHANNEL, channels[i], where);
        tocsin_node_set(source, channel, TOCSIN_KEY_CHANNEL_PER, "emitter", TOCSIN_NOWHERE);
    }
    return game->name;
}

/* What the game's program knows and its dat does not: the classes, the alarms and notices, the music and the speech. */
#include "base/text.h"
#include "formats/genie/install.h"

#include <stdio.h>
#include <string.h>

enum {
    KINGS_TAUNTS = 30,
    CONQUERORS_TAUNTS = 42,
    MOST_TRACKS = 999,
};

static const struct {
    const char *name;
    tocsin_key key;
    const char *value;
} classes[] = {
    {"genie/world", TOCSIN_KEY_OVERLAP, "no"},
    {"genie/interface", TOCSIN_KEY_BUS, "interface"},
    {"genie/narration", TOCSIN_KEY_BUS, "narration"},
    {"genie/music", TOCSIN_KEY_BUS, "music"},
};

#define OWN "whose=own"

/* A row with no actor is a sound that the game plays by name. */
static const struct {
    uint16_t resource;
    const char *name, *actor, *action, *when;
} interface_sounds[] = {
#define ALARM(resource, name, action)                                                                                  \
    { resource, "interface/" name, "alarm", action, NULL }
#define NOTICE(resource, name, action, when)                                                                           \
    { resource, "interface/" name, "notice", action, when }
#define PLAIN(resource, name)                                                                                          \
    { resource, "interface/" name, NULL, NULL, NULL }
    ALARM(50315, "atakwarn", "soldier"),
    ALARM(50316, "enemwarn", "villager"),
    ALARM(50316, "enemwarn", "building"),
    ALARM(50366, "wolfwarn", "predator"),
    ALARM(50313, "convwarn", "conversion"),
    NOTICE(50360, "buy", "buy", OWN),
    NOTICE(50361, "sell", "sell", OWN),
    NOTICE(50304, "tribute", "tribute", OWN),
    NOTICE(50302, "chatrcvd", "chat", OWN),
    NOTICE(50302, "chatrcvd", "age", NULL),
    NOTICE(50305, "resdone", "age", OWN),
    NOTICE(50317, "flare", "flare", OWN),
    NOTICE(50330, "resdone2", "research", OWN),
    NOTICE(50367, "spies", "spies", OWN),
    NOTICE(50355, "capsheep", "sheep", OWN),
    NOTICE(50356, "capgaia", "gaia_capture", OWN),
    NOTICE(50328, "farmdied", "farm", OWN),
    NOTICE(50328, "farmdied", "fish_trap", OWN),
    NOTICE(50365, "puprelic", "relic", OWN),
    NOTICE(50354, "needhous", "housing", OWN),
    NOTICE(50303, "cantdo", "blocked_site", OWN),
    NOTICE(50308, "mstart", "wonder_begun", NULL),
    NOTICE(50309, "mdone", "wonder_finished", NULL),
    NOTICE(50310, "mkilled", "wonder_destroyed", NULL),
    NOTICE(50362, "gatel", "gate_locked", OWN),
    NOTICE(50363, "gateu", "gate_unlocked", OWN),
    NOTICE(50357, "townbell", "town_bell", OWN),
    NOTICE(50358, "townrcal", "back_to_work", OWN),
    PLAIN(50300, "button1"),
    PLAIN(50301, "button2"),
    PLAIN(50331, "button3"),
    PLAIN(50332, "button4"),
    PLAIN(50333, "button5"),
    PLAIN(50334, "button6"),
    PLAIN(50335, "button7"),
    PLAIN(50336, "button8"),
    PLAIN(50337, "button9"),
    PLAIN(50338, "rollover"),
    PLAIN(50306, "pkilled"),
    PLAIN(50307, "pdropped"),
    PLAIN(50311, "artheld"),
    PLAIN(50312, "artlost"),
    PLAIN(50314, "convdone"),
    PLAIN(50318, "needres"),
    PLAIN(50322, "housing"),
    PLAIN(50320, "won"),
    PLAIN(50321, "lost"),
    PLAIN(50323, "loosebld"),
    PLAIN(50324, "takebld"),
    PLAIN(50325, "archupg"),
    PLAIN(50326, "fortupg"),
    PLAIN(50327, "flaresnd"),
    PLAIN(50329, "gather"),
    PLAIN(50359, "pscreen"),
    PLAIN(50364, "objctive"),
    PLAIN(50368, "athiesm"),
};

/* By civilisation. Gaia's place holds the theme of a random one. */
static const char *const themes[] = {"random",   "british", "french",  "goth", "teuton", "japanese", "chinese",
                                     "byzantin", "persian", "saracen", "turk", "viking", "mongol",   "celt",
                                     "spanish",  "aztecs",  "mayans",  "huns", "koreans"};

static const struct {
    const char *group, *track, *conquerors_track, *looping;
} music_states[] = {
    {"music/menu", "open", "xopen", "yes"},
    {"music/credits", "credits", "xcredits", NULL},
    {"music/victory", "won1", "won1", NULL},
    {"music/defeat", "lost", "lost", NULL},
};

void tocsin_genie_define_classes(const tocsin_genie_install *install) {
    tocsin_node *base = tocsin_genie_define(install, TOCSIN_ELEMENT_CLASS, "genie");
    tocsin_genie_set(install, base, TOCSIN_KEY_WHEN_OVER_BUDGET, "drop");
    tocsin_genie_set(install, base, TOCSIN_KEY_PAN_LAW, "balance");
    for (size_t i = 0; i < TOCSIN_COUNT(classes); i++) {
        tocsin_node *node = tocsin_genie_define(install, TOCSIN_ELEMENT_CLASS, classes[i].name);
        tocsin_genie_set(install, node, TOCSIN_KEY_PARENT, "genie");
        tocsin_genie_set(install, node, classes[i].key, classes[i].value);
    }
}

static tocsin_node *define_group(const tocsin_genie_install *install, const char *name, const char *class_name) {
    tocsin_node *group = tocsin_genie_define(install, TOCSIN_ELEMENT_GROUP, name);
    tocsin_genie_set(install, group, TOCSIN_KEY_CLASS, class_name);
    return group;
}

static bool has_group(const tocsin_genie_install *install, tocsin_reach reach, const char *name) {
    return tocsin_source_find(install->source, reach, TOCSIN_ELEMENT_GROUP, name);
}

void tocsin_genie_define_interface(const tocsin_genie_install *install) {
    tocsin_node *actor = NULL;
    for (size_t i = 0; i < TOCSIN_COUNT(interface_sounds); i++) {
        const char *name = interface_sounds[i].name, *actor_name = interface_sounds[i].actor;
        const tocsin_genie_name path = tocsin_genie_numbered("", interface_sounds[i].resource, ".wav");
        if (!has_group(install, TOCSIN_THIS_SOURCE, name))
            tocsin_genie_add_file(install, define_group(install, name, "genie/interface"), path.text, NULL);
        if (!actor_name)
            continue;
        if (!actor || strcmp(actor->name, actor_name) != 0)
            actor = tocsin_genie_define(install, TOCSIN_ELEMENT_ACTOR, actor_name);
        tocsin_genie_add_action(install, actor, interface_sounds[i].action, interface_sounds[i].when, name);
    }
}

/* `path` gets where the track is or, if it is nowhere, where it would be. */
static bool find_track(const tocsin_genie_install *install, const char *track, tocsin_genie_name *path) {
    snprintf(path->text, sizeof path->text, "Sound/stream/%.32s.mp3", track);
    const tocsin_file *file = tocsin_genie_find(install, path->text);
    if (file)
        snprintf(path->text, sizeof path->text, "%s", file->path);
    return file;
}

static void define_music(const tocsin_genie_install *install) {
    tocsin_genie_name path;
    for (size_t i = 0; i < TOCSIN_COUNT(music_states); i++) {
        if (!install->conquerors || !find_track(install, music_states[i].conquerors_track, &path))
            find_track(install, music_states[i].track, &path);
        tocsin_node *group = define_group(install, music_states[i].group, "genie/music");
        tocsin_genie_set(install, group, TOCSIN_KEY_LOOPING, music_states[i].looping);
        tocsin_genie_add_file(install, group, path.text, NULL);
    }
    tocsin_node *theme = define_group(install, "music/theme", "genie/music");
    for (uint32_t i = 0; i < TOCSIN_COUNT(themes); i++) {
        const tocsin_genie_name when = tocsin_genie_numbered("civ=", i, "");
        find_track(install, themes[i], &path);
        tocsin_genie_add_file(install, theme, path.text, i ? when.text : NULL);
    }
    tocsin_node *playlist = tocsin_genie_define(install, TOCSIN_ELEMENT_PLAYLIST, "music/play");
    tocsin_genie_set(install, playlist, TOCSIN_KEY_CLASS, "genie/music");
    tocsin_genie_set(install, playlist, TOCSIN_KEY_ORDER, "sequence");
    for (uint32_t number = 1; number <= MOST_TRACKS; number++) {
        const tocsin_genie_name track = tocsin_genie_numbered("music", number, "");
        const bool found = find_track(install, track.text, &path);
        if (found || number == 1)
            tocsin_genie_add_file(install, playlist, path.text, NULL);
        if (!found)
            break;
        tocsin_genie_set(install, playlist, TOCSIN_KEY_LOOPING, "yes");
    }
}

static const tocsin_file *const *list_speech(const tocsin_genie_install *install, const char *prefix, size_t *count) {
    char path[64];
    snprintf(path, sizeof path, "%s%s", install->root, prefix);
    return tocsin_source_list(install->source, TOCSIN_THIS_SOURCE, path, ".mp3", count);
}

static void define_taunts(const tocsin_genie_install *install) {
    tocsin_node *actor = tocsin_genie_define(install, TOCSIN_ELEMENT_ACTOR, "taunt");
    for (uint32_t number = 1; number <= (install->conquerors ? CONQUERORS_TAUNTS : KINGS_TAUNTS); number++) {
        const tocsin_genie_name prefix = tocsin_genie_numbered(number < 10 ? "Taunt/0" : "Taunt/", number, " ");
        const tocsin_genie_name name = tocsin_genie_numbered("taunt/", number, "");
        size_t count = 0;
        const tocsin_file *const *files = list_speech(install, prefix.text, &count);
        if (count)
            tocsin_genie_add_file(install, define_group(install, name.text, "genie/interface"), files[0]->path, NULL);
        tocsin_genie_add_action(install, actor, name.text + strlen("taunt/"), NULL,
                                has_group(install, TOCSIN_WITH_EARLIER, name.text) ? name.text : NULL);
    }
}

/* Sound/scenario/j1a.mp3 is scenario/j1a, whether it is in the install or on the CD. */
static void define_narration(const tocsin_genie_install *install, const char *folder) {
    size_t count = 0;
    const tocsin_file *const *files = list_speech(install, folder, &count);
    for (size_t i = 0; i < count; i++) {
        const char *rest = files[i]->path + strlen(install->root) + strlen("Sound/");
        char *name = tocsin_arena_text(tocsin_source_scratch(install->source), rest, strlen(rest) - strlen(".mp3"));
        if (!name)
            return;
        for (char *c = name; *c; c++)
            *c = (char)tocsin_fold(*c);
        tocsin_genie_add_file(install, define_group(install, name, "genie/narration"), files[i]->path, NULL);
    }
}

void tocsin_genie_define_streams(const tocsin_genie_install *install) {
    define_music(install);
    define_taunts(install);
    define_narration(install, "Sound/scenario/");
    define_narration(install, "Sound/campaign/");
}

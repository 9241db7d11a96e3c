/* Row N of an NPC type's animations.txt becomes the animation "npc/TYPE/N", and its sounds.txt gives the marks. */
#include "base/text.h"
#include "formats/id_tech/scripts.h"
#include "formats/npc/text.h"
#include "formats/readers.h"

#include <stdio.h>
#include <string.h>

#define SOUNDS "sounds.txt"

typedef struct type_reader {
    tocsin_script_reader *scripts; /* finds files, and defines the class, as for a script */
    const char *folder, *prefix;   /* "models/npc/ogre/" and "npc/ogre/" */
    tocsin_npc_type type;
    tocsin_node *animations[TOCSIN_NPC_MAX_ANIMATIONS];
} type_reader;

static void report(const type_reader *reader, const tocsin_npc_text *text) {
    tocsin_source_fail(reader->scripts->source, text->where, &text->failure);
}

/* False if the file is missing, or has a mistake that `parse` left to be reported. */
static bool parse_file(type_reader *reader, const char *name, bool (*parse)(type_reader *, tocsin_npc_text *)) {
    tocsin_source *source = reader->scripts->source;
    const tocsin_file *file =
        tocsin_source_find_file(source, TOCSIN_WITH_EARLIER, TOCSIN_JOIN(source, reader->folder, name));
    size_t bytes = 0;
    char *data = file ? tocsin_source_read(source, file, TOCSIN_NPC_MOST_FILE_BYTES, &bytes) : NULL;
    if (!data)
        return false;
    tocsin_npc_text text = {.where = tocsin_source_locate(source, file)};
    reader->scripts->file = text.where.file;
    const bool read = tocsin_npc_text_start(&text, data, bytes) && parse(reader, &text);
    if (!read)
        report(reader, &text);
    tocsin_free(tocsin_source_context(source), data);
    return read;
}

static bool define_animations(type_reader *reader, tocsin_npc_text *text) {
    tocsin_source *source = reader->scripts->source;
    if (!tocsin_npc_read_animations(text, &reader->type))
        return false;
    for (uint32_t i = 0; i < reader->type.animation_count; i++) {
        const tocsin_npc_animation *row = &reader->type.animations[i];
        char number[12];
        snprintf(number, sizeof number, "%u", (unsigned)i + 1);
        tocsin_node *node =
            tocsin_source_define(source, TOCSIN_ELEMENT_ANIMATION, TOCSIN_JOIN(source, reader->prefix, number),
                                 TOCSIN_IN_FILE(text->where.file));
        tocsin_node_set_number(source, node, TOCSIN_KEY_FRAMES, TOCSIN_MAX(row->frames, 1), TOCSIN_NOWHERE);
        if (row->looping_frames && row->looping_frames < row->frames)
            tocsin_node_set_number(source, node, TOCSIN_KEY_LOOP_FRAME, row->frames - row->looping_frames,
                                   TOCSIN_NOWHERE);
        tocsin_node_set_number(source, node, TOCSIN_KEY_FPS, row->frames_per_second, TOCSIN_NOWHERE);
        tocsin_node_set(source, node, TOCSIN_KEY_PICK, "one", TOCSIN_NOWHERE);
        reader->animations[i] = node;
    }
    return true;
}

/* Returns the group to play: a script of that name, or one that plays the file on the entity's body channel. */
static const char *define_sound(type_reader *reader, const tocsin_token *word) {
    tocsin_script_reader *scripts = reader->scripts;
    tocsin_source *source = scripts->source;
    const char *written = tocsin_script_text(scripts, word), *name = TOCSIN_JOIN(source, reader->prefix, written);
    if (tocsin_source_find(source, TOCSIN_WITH_EARLIER, TOCSIN_ELEMENT_GROUP, written))
        return written;
    if (tocsin_source_find(source, TOCSIN_THIS_SOURCE, TOCSIN_ELEMENT_GROUP, name))
        return name;
    const tocsin_location where = tocsin_script_locate(scripts, word);
    const char *class_name = tocsin_script_define_class(scripts, TOCSIN_DIALECT_QUAKE, where);
    tocsin_node *group = tocsin_source_define(source, TOCSIN_ELEMENT_GROUP, name, where);
    tocsin_node_set(source, group, TOCSIN_KEY_CLASS, class_name, TOCSIN_NOWHERE);
    tocsin_node_set(source, group, TOCSIN_KEY_CHANNEL, "body", TOCSIN_NOWHERE);
    scripts->sounds.count = 0;
    tocsin_script_add_sound(scripts, word);
    tocsin_foreign_add_files(source, group, scripts->sounds.items, scripts->sounds.count, &scripts->missing);
    return name;
}

static bool add_mark(type_reader *reader, tocsin_npc_text *text) {
    tocsin_source *source = reader->scripts->source;
    const tocsin_location where = tocsin_script_locate(reader->scripts, &text->next);
    int32_t number = 0, frame = 0;
    tocsin_token path;
    if (!tocsin_npc_text_whole(text, "the animation", 1, (int32_t)reader->type.animation_count, &number))
        return false;
    const tocsin_npc_animation *row = &reader->type.animations[number - 1];
    const int32_t last = (int32_t)TOCSIN_MAX(row->frames, 1) - 1;
    if (!tocsin_npc_text_whole(text, "the frame within the animation", 0, last, &frame) ||
        !tocsin_npc_text_word(text, "the sound", &path))
        return false;
    tocsin_node *mark = tocsin_node_add(source, reader->animations[number - 1], TOCSIN_ELEMENT_MARK, NULL, where);
    tocsin_node_set_number(source, mark, TOCSIN_KEY_FRAME, row->backwards ? last - frame : frame, TOCSIN_NOWHERE);
    tocsin_node_set(source, mark, TOCSIN_KEY_PLAY, define_sound(reader, &path), TOCSIN_NOWHERE);
    return true;
}

/* A bad line costs only itself. */
static bool add_marks(type_reader *reader, tocsin_npc_text *text) {
    while (text->next.kind != TOCSIN_TOKEN_END && !tocsin_token_is(&text->next, "-1")) {
        tocsin_npc_text_begin_row(text);
        if (add_mark(reader, text))
            continue;
        report(reader, text);
        while (text->next.kind != TOCSIN_TOKEN_END && text->next.line == text->row_line)
            tocsin_npc_text_take(text);
    }
    return true;
}

static void read_type(tocsin_script_reader *scripts, const char *folder, const tocsin_file *sign) {
    tocsin_source *source = scripts->source;
    type_reader reader = {.scripts = scripts, .folder = folder, .prefix = folder + strlen("models/")};
    const char *const names[] = {TOCSIN_NPC_ANIMATIONS, TOCSIN_NPC_OLD_ANIMATIONS};
    for (size_t i = 0; i < TOCSIN_COUNT(names); i++) {
        if (!tocsin_source_find_file(source, TOCSIN_WITH_EARLIER, TOCSIN_JOIN(source, folder, names[i])))
            continue;
        if (parse_file(&reader, names[i], define_animations))
            parse_file(&reader, SOUNDS, add_marks);
        return;
    }
    tocsin_source_report(source, TOCSIN_SEVERITY_ERROR, tocsin_source_locate(source, sign),
                         "there is no " TOCSIN_NPC_ANIMATIONS " beside it");
}

/* The NPC library reads these when a game asks for them, so here a mistake is only for `check`. */
static void check_file(tocsin_source *source, const tocsin_file *file, bool is_skin) {
    size_t bytes = 0;
    char *data = tocsin_source_read(source, file, TOCSIN_NPC_MOST_FILE_BYTES, &bytes);
    if (!data)
        return;
    tocsin_npc_text text = {.where = tocsin_source_locate(source, file)};
    tocsin_npc_traits traits;
    tocsin_token object, texture;
    bool is_good = tocsin_npc_text_start(&text, data, bytes);
    while (is_good && text.next.kind != TOCSIN_TOKEN_END)
        is_good = is_skin ? tocsin_npc_read_surface(&text, &object, &texture) : tocsin_npc_read_trait(&text, &traits);
    if (!is_good)
        tocsin_source_flaw(source, text.where, "%s", text.failure.message);
    tocsin_free(tocsin_source_context(source), data);
}

/* A mod may replace either file alone, so either has the type read again. */
static void read_types(tocsin_source *source) {
    if (tocsin_source_only(source))
        return;
    tocsin_script_reader scripts = {.source = source};
    size_t count = 0;
    const tocsin_file *const *files = tocsin_source_list(source, TOCSIN_THIS_SOURCE, TOCSIN_NPC_FOLDER, "", &count);
    const char *done = "";
    for (size_t i = 0; i < count; i++) {
        const char *path = files[i]->path, *slash = strchr(path + strlen(TOCSIN_NPC_FOLDER), '/');
        if (slash && (tocsin_name_ends(path, ".skin") || tocsin_name_equals(slash + 1, "npc.txt")))
            check_file(source, files[i], tocsin_name_ends(path, ".skin"));
        if (!slash || !(tocsin_name_equals(slash + 1, SOUNDS) || tocsin_name_equals(slash + 1, TOCSIN_NPC_ANIMATIONS) ||
                        tocsin_name_equals(slash + 1, TOCSIN_NPC_OLD_ANIMATIONS)))
            continue;
        const char *folder = tocsin_foreign_text(source, path, (size_t)(slash + 1 - path));
        if (*folder && !tocsin_name_equals(folder, done))
            read_type(&scripts, folder, files[i]);
        done = folder;
    }
    tocsin_foreign_report_missing(source, &scripts.missing);
    TOCSIN_ARRAY_FREE(tocsin_source_context(source), scripts.sounds);
}

const tocsin_format tocsin_npc_format = {.read = read_types};

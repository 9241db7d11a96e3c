/* Which archives and script files of a game folder count, and in what order. */
#include "base/map.h"
#include "base/text.h"
#include "files/host.h"
#include "formats/id_tech/scripts.h"
#include "formats/readers.h"

#include <stdlib.h>
#include <string.h>

#define FILE_LIST "filelist.txt"
#define SCRIPTS "sound/scripts/"

typedef struct file_set {
    const tocsin_file *const *files;
    size_t count;
} file_set;

static file_set list(tocsin_source *source, const char *prefix, const char *suffix) {
    file_set set = {0};
    set.files = tocsin_source_list(source, TOCSIN_THIS_SOURCE, prefix, suffix, &set.count);
    return set;
}

static bool is_package(const char *name) {
    return (tocsin_name_ends(name, ".pk3") || tocsin_name_ends(name, ".pk4")) && !strchr(name, '/');
}

static bool is_quake_script(const char *path) {
    return tocsin_name_ends(path, ".sound") || tocsin_name_ends(path, ".sounds");
}

/* ---- Mounting ---- */

/* A file that shows `folder` to be a game folder, or NULL. */
static const tocsin_file *find_sign(tocsin_source *source, const char *folder) {
    const file_set all = list(source, folder, "");
    const size_t skipped = strlen(folder);
    for (size_t i = 0; i < all.count; i++) {
        const char *name = all.files[i]->path + skipped;
        if (is_package(name) ||
            (tocsin_name_starts(name, "sound/") && (is_quake_script(name) || tocsin_name_ends(name, ".sndshd"))))
            return all.files[i];
    }
    return NULL;
}

/* The games compare names in capitals, so `_` comes after the letters. */
static int capital(char c) {
    return c >= 'a' && c <= 'z' ? c - 'a' + 'A' : (unsigned char)c;
}

static int compare_packages(const void *first, const void *second) {
    const char *a = (*(const tocsin_file *const *)first)->path, *b = (*(const tocsin_file *const *)second)->path;
    for (; *a && capital(*a) == capital(*b); b++)
        a++;
    return capital(*a) - capital(*b);
}

/* In name order, so that pak1 goes over pak0, and both over the loose files. */
static void add_packages(tocsin_source *source, const char *folder) {
    const file_set all = list(source, folder, "");
    const size_t skipped = strlen(folder);
    const tocsin_file **packages =
        tocsin_arena_allocate(tocsin_source_scratch(source), all.count + 1, sizeof *packages);
    size_t count = 0;
    for (size_t i = 0; packages && i < all.count; i++)
        if (is_package(all.files[i]->path + skipped))
            packages[count++] = all.files[i];
    if (count)
        qsort(packages, count, sizeof *packages, compare_packages);
    for (size_t i = 0; i < count; i++)
        tocsin_source_add_archive(source, packages[i]);
}

/* Paths start at the game folder, so the loose files of an install are mounted again from there. */
static void add_loose_files(tocsin_source *source, const char *folder) {
    tocsin_source_claim(source, folder);
    tocsin_source_move_root(source, folder);
}

static void mount_game(tocsin_source *source) {
    static const char *const folders[] = {"baseq3/", "baseoa/", "etmain/", "q4base/", "main/", "base/"};
    if (tocsin_source_only(source))
        return;
    if (find_sign(source, "")) {
        add_packages(source, "");
        return;
    }
    for (size_t i = 0; i < TOCSIN_COUNT(folders); i++) {
        if (find_sign(source, folders[i])) {
            add_loose_files(source, folders[i]);
            add_packages(source, folders[i]);
            return;
        }
    }
}

/* ---- Reading ---- */

/* Whether a source is, or lies in, a folder of that name, however its path was typed. */
static bool is_within(const tocsin_source *source, const char *folder) {
    char real[TOCSIN_PATH_BYTES];
    const char *path = tocsin_source_path(source);
    const char *const paths[] = {path,
                                 tocsin_host_real_path(path, real, &(tocsin_failure){0}) == TOCSIN_OK ? real : ""};
    for (size_t i = 0; i < TOCSIN_COUNT(paths); i++)
        for (const char *at = paths[i]; *at; at++)
            if ((at == paths[i] || tocsin_fold(at[-1]) == '/') && tocsin_name_starts(at, folder) &&
                (!at[strlen(folder)] || tocsin_fold(at[strlen(folder)]) == '/'))
                return true;
    return false;
}

/* Whether a source is that game folder, lies in it or is the install that holds it. */
static bool has_game_folder(tocsin_source *source, const char *folder) {
    return is_within(source, folder) ||
           (!tocsin_source_only(source) && list(source, TOCSIN_JOIN(source, folder, "/"), "").count);
}

static void read_script_file(tocsin_script_reader *reader, const tocsin_file *file) {
    if (tocsin_name_ends(file->path, ".sndshd"))
        tocsin_script_read_shaders(reader, &file, 1);
    else if (!tocsin_name_ends(file->path, ".sounds"))
        tocsin_script_read_file(reader, file, TOCSIN_DIALECT_QUAKE);
    else
        tocsin_script_read_file(
            reader, file, reader->is_enemy_territory ? TOCSIN_DIALECT_ENEMY_TERRITORY : TOCSIN_DIALECT_WOLFENSTEIN);
}

/* Reads each file that the list names, once, and puts its path in `listed`. */
static void read_listed(tocsin_script_reader *reader, const tocsin_file *file_list, const char *folder,
                        tocsin_map *listed) {
    tocsin_source *source = reader->source;
    tocsin_tokens tokens;
    char *text = tocsin_script_open(reader, file_list, &tokens);
    if (!text)
        return;
    const char *list_name = reader->file;
    size_t missing = 0;
    for (tocsin_token token = tocsin_tokens_next(&tokens); token.kind != TOCSIN_TOKEN_END;
         token = tocsin_tokens_next(&tokens)) {
        const tocsin_location where = {list_name, token.line, token.column};
        const char *path = TOCSIN_JOIN(source, folder, tocsin_script_text(reader, &token));
        const tocsin_file *file = tocsin_source_find_file(source, TOCSIN_WITH_EARLIER, path);
        if (token.kind == TOCSIN_TOKEN_BROKEN)
            tocsin_source_report(source, TOCSIN_SEVERITY_ERROR, where, "%s", token.text);
        else if (!file)
            tocsin_source_report(source, TOCSIN_SEVERITY_ERROR, where, "there is no script file \"%s\"%s", path,
                                 tocsin_foreign_file_hint(source, path, ++missing));
        else if (tocsin_map_get(listed, path))
            tocsin_source_note(source, where, "\"%s\" is listed twice; its first place holds", path);
        else if (tocsin_map_put(tocsin_source_context(source), listed, path, file))
            read_script_file(reader, file);
        else
            tocsin_source_out_of_memory(source);
    }
    tocsin_free(tocsin_source_context(source), text);
}

/* Enemy Territory reads a map's own file without its being listed. */
static bool belongs_to_map(const tocsin_script_reader *reader, const char *path, bool has_list) {
    if (!tocsin_name_ends(path, ".sounds") || !has_list)
        return tocsin_name_ends(path, ".sounds");
    const char *name = path + tocsin_foreign_folder_length(path);
    const char *map = tocsin_foreign_text(reader->source, name, strlen(name) - strlen(".sounds"));
    return reader->is_enemy_territory || tocsin_source_find_file(reader->source, TOCSIN_WITH_EARLIER,
                                                                 TOCSIN_JOIN(reader->source, "maps/", map, ".bsp"));
}

static bool lies_in(const char *path, const char *folder) {
    return tocsin_name_starts(path, folder) && !strchr(path + strlen(folder), '/');
}

static void read_quake_scripts(tocsin_script_reader *reader, file_set all) {
    tocsin_source *source = reader->source;
    /* The source may be the folder of the scripts itself. */
    bool at_root = false, in_place = tocsin_source_find_file(source, TOCSIN_THIS_SOURCE, SCRIPTS FILE_LIST) != NULL;
    for (size_t i = 0; i < all.count; i++) {
        if (!is_quake_script(all.files[i]->path))
            continue;
        at_root |= lies_in(all.files[i]->path, "");
        in_place |= tocsin_name_starts(all.files[i]->path, SCRIPTS);
    }
    if (!at_root && !in_place)
        return;
    const char *folder = in_place ? SCRIPTS : "", *list_path = TOCSIN_JOIN(source, folder, FILE_LIST);
    const tocsin_file *file_list = tocsin_source_find_file(source, TOCSIN_WITH_EARLIER, list_path);
    tocsin_map listed = {0};
    if (file_list)
        read_listed(reader, file_list, folder, &listed);
    for (size_t i = 0; i < all.count; i++) {
        const tocsin_file *file = all.files[i];
        if (!tocsin_name_starts(file->path, folder) || !is_quake_script(file->path) ||
            tocsin_map_get(&listed, file->path))
            continue;
        if (lies_in(file->path, folder) && belongs_to_map(reader, file->path, file_list != NULL))
            read_script_file(reader, file);
        else if (file_list)
            tocsin_source_note(source, tocsin_source_locate(source, file), "%s does not list it, so it is not loaded",
                               list_path);
        else
            tocsin_source_report(source, TOCSIN_SEVERITY_WARNING, tocsin_source_locate(source, file),
                                 "there is no %s to list it, so it is not loaded", list_path);
    }
    tocsin_map_free(tocsin_source_context(source), &listed);
}

static void read_shaders(tocsin_script_reader *reader) {
    file_set shaders = list(reader->source, "sound/", ".sndshd");
    if (!shaders.count)
        shaders = list(reader->source, "", ".sndshd");
    tocsin_script_read_shaders(reader, shaders.files, shaders.count);
}

/* A game with no script at all still plays files by name, and needs its class and channels for that. */
static void define_bare_game(tocsin_script_reader *reader, file_set all) {
    const char *path = tocsin_source_path(reader->source);
    const char *sign = path + tocsin_foreign_folder_length(path);
    bool is_game = is_package(sign) || is_within(reader->source, "baseq3");
    for (size_t i = 0; !is_game && i < all.count; i++) {
        sign = all.files[i]->path;
        is_game = tocsin_name_ends(sign, ".pk3") || tocsin_name_ends(sign, ".pk4") || is_quake_script(sign);
    }
    tocsin_dialect dialect = reader->is_enemy_territory ? TOCSIN_DIALECT_ENEMY_TERRITORY : TOCSIN_DIALECT_QUAKE;
    if (tocsin_name_ends(sign, ".pk4"))
        dialect = reader->is_in_quake4_folder || tocsin_script_has_class(reader, TOCSIN_DIALECT_QUAKE4)
                      ? TOCSIN_DIALECT_QUAKE4
                      : TOCSIN_DIALECT_DOOM;
    if (is_game)
        tocsin_script_define_class(reader, dialect, TOCSIN_IN_FILE(path));
}

static void read_game(tocsin_source *source) {
    tocsin_script_reader reader = {.source = source, .is_in_quake4_folder = has_game_folder(source, "q4base")};
    /* Enemy Territory's scripts look the same as Wolfenstein's, so only the name of its game folder tells. */
    reader.is_enemy_territory =
        has_game_folder(source, "etmain") || tocsin_script_has_class(&reader, TOCSIN_DIALECT_ENEMY_TERRITORY);
    const tocsin_file *only = tocsin_source_only(source);
    if (!only) {
        const file_set all = list(source, "", "");
        read_quake_scripts(&reader, all);
        read_shaders(&reader);
        if (!tocsin_dialect_has_shaders(reader.dialect))
            define_bare_game(&reader, all);
    } else if (is_quake_script(only->path) || tocsin_name_ends(only->path, ".sndshd")) {
        tocsin_source_claim(source, only->path);
        read_script_file(&reader, only);
    }
    tocsin_foreign_report_missing(source, &reader.missing);
    TOCSIN_ARRAY_FREE(tocsin_source_context(source), reader.words);
    TOCSIN_ARRAY_FREE(tocsin_source_context(source), reader.sounds);
}

const tocsin_format tocsin_id_tech_format = {.mount = mount_game, .read = read_game};

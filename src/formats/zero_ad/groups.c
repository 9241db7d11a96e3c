/* <SoundGroup> files. */
#include "base/text.h"
#include "formats/zero_ad/mod.h"

#include <string.h>

#define AUDIO "audio/"
#define CLASS "0ad"
#define LEAST_PITCH 0.0625
#define MOST_PITCH 16
#define MOST_GAIN 1000

typedef struct group_file {
    const tocsin_file *file;
    const tocsin_tag *root;
} group_file;

typedef struct group_reader {
    tocsin_mod *mod;
    tocsin_source *source;
    TOCSIN_ARRAY(group_file) found;
    TOCSIN_ARRAY(tocsin_alternative) sounds;
    tocsin_missing missing;
} group_reader;

/* Those after HeardBy are read by the game, but change nothing that is heard. */
static const char *const elements[] = {
    "Path",      "Sound",      "Gain",       "RandGain",    "GainLower",    "GainUpper", "Pitch",
    "RandPitch", "PitchLower", "PitchUpper", "Omnipresent", "Distanceless", "HeardBy",   "RandOrder",
    "Looping",   "Priority",   "Threshold",  "Decay",       "ConeGain",     "ConeInner", "ConeOuter"};

/* Gain and pitch are each a fixed value, or a range that replaces it. */
typedef struct quantity {
    tocsin_key key;
    const char *fixed, *is_random, *lower, *upper;
    double default_lower, default_upper;
    double least, most, most_fixed;
} quantity;

static const quantity quantities[] = {
    {TOCSIN_KEY_GAIN, "Gain", "RandGain", "GainLower", "GainUpper", 0.8, 1, 0, MOST_GAIN, 1},
    {TOCSIN_KEY_PITCH, "Pitch", "RandPitch", "PitchLower", "PitchUpper", 0.9, 1.1, LEAST_PITCH, MOST_PITCH, MOST_PITCH},
};

static void define_class(tocsin_source *source, tocsin_location where) {
    static const struct {
        tocsin_key key;
        const char *text;
    } defaults[] = {
        {TOCSIN_KEY_GAIN, "0.7"},
        {TOCSIN_KEY_DRAW, "emitter"},
        {TOCSIN_KEY_DISTANCE_MODEL, "linear"},
        {TOCSIN_KEY_NEAR, "1"},
        /* The game's line is at half gain at its "greatest distance" of 350, and goes on falling from there. */
        {TOCSIN_KEY_FAR, "699"},
        {TOCSIN_KEY_PAN_WIDTH, "0.581"}, /* the sine of 0.62 radians, or 35.5 degrees */
        {TOCSIN_KEY_PAN_STEREO, "no"},
        {TOCSIN_KEY_WHEN_OVER_BUDGET, "drop"},
    };
    tocsin_node *node = tocsin_source_define(source, TOCSIN_ELEMENT_CLASS, CLASS, where);
    for (size_t i = 0; i < TOCSIN_COUNT(defaults); i++)
        tocsin_node_set(source, node, defaults[i].key, defaults[i].text, TOCSIN_NOWHERE);
}

static void check_elements(tocsin_source *source, const tocsin_tag *root) {
    bool seen[TOCSIN_COUNT(elements)] = {false};
    for (const tocsin_tag *tag = root->children; tag; tag = tag->next) {
        size_t at = 0;
        while (at < TOCSIN_COUNT(elements) && tocsin_name_compare(tag->name, elements[at]) != 0)
            at++;
        if (at == TOCSIN_COUNT(elements)) {
            tocsin_nearest nearest = {.wanted = tag->name};
            for (size_t i = 0; i < TOCSIN_COUNT(elements); i++)
                tocsin_nearest_offer(&nearest, elements[i]);
            tocsin_source_report(source, TOCSIN_SEVERITY_ERROR, tag->where, "a sound group has no <%s>%s", tag->name,
                                 tocsin_foreign_hint(source, nearest.best));
            continue;
        }
        if (seen[at] && !tocsin_name_equals(tag->name, "Sound"))
            tocsin_source_report(source, TOCSIN_SEVERITY_ERROR, tag->where, "<%s> is given twice; the first holds",
                                 tag->name);
        seen[at] = true;
    }
}

/* Each of these two returns the element if it has a value that counts. */
static const tocsin_tag *read_number(tocsin_source *source, const tocsin_tag *root, const char *name, double *number) {
    const tocsin_tag *tag = tocsin_tag_child(root, name);
    return tag && tocsin_tag_number(source, tag, name, tag->text, number) ? tag : NULL;
}

static const tocsin_tag *read_flag(tocsin_source *source, const tocsin_tag *root, const char *name) {
    double number = 0;
    const tocsin_tag *tag = read_number(source, root, name, &number);
    return number == 1 ? tag : NULL;
}

static void read_quantity(tocsin_source *source, const tocsin_tag *root, tocsin_node *group, const quantity *of) {
    double fixed = 0, lower = of->default_lower, upper = of->default_upper;
    const tocsin_tag *fixed_tag = read_number(source, root, of->fixed, &fixed);
    const tocsin_tag *lower_tag = read_number(source, root, of->lower, &lower);
    const tocsin_tag *upper_tag = read_number(source, root, of->upper, &upper);
    const tocsin_tag *random_tag = read_flag(source, root, of->is_random);
    if (random_tag) {
        const tocsin_location where = (lower_tag ? lower_tag : upper_tag ? upper_tag : random_tag)->where;
        if (lower > upper)
            tocsin_source_report(source, TOCSIN_SEVERITY_WARNING, where, "%s is above %s, so they are swapped",
                                 of->lower, of->upper);
        lower = TOCSIN_CLAMP(lower, of->least, of->most);
        upper = TOCSIN_CLAMP(upper, of->least, of->most);
        tocsin_node_set_range(source, group, of->key, (float)TOCSIN_MIN(lower, upper), (float)TOCSIN_MAX(lower, upper),
                              where);
    } else if (fixed_tag) {
        fixed = TOCSIN_CLAMP(fixed, of->least, of->most_fixed);
        tocsin_node_set_range(source, group, of->key, (float)fixed, (float)fixed, fixed_tag->where);
    }
}

/* The group's Path, ending in a slash. */
static const char *sound_folder(tocsin_source *source, const tocsin_tag *root) {
    const tocsin_tag *path = tocsin_tag_child(root, "Path");
    if (!path || !*path->text)
        return "";
    return tocsin_name_ends(path->text, "/") ? path->text : TOCSIN_JOIN(source, path->text, "/");
}

static void read_sounds(group_reader *reader, const tocsin_tag *root, tocsin_node *parent) {
    tocsin_source *source = reader->source;
    const tocsin_mod *mod = reader->mod;
    const char *folder = sound_folder(source, root);
    reader->sounds.count = 0;
    for (const tocsin_tag *tag = root->children; tag; tag = tag->next) {
        if (!tocsin_name_equals(tag->name, "Sound"))
            continue;
        const char *path = TOCSIN_JOIN(source, mod->root_in_source, folder, tag->text);
        if (tocsin_name_starts(path, mod->source_in_mod))
            path = tocsin_name_after(path, mod->source_in_mod);
        const tocsin_alternative sound = {path, tag->where,
                                          tocsin_source_find_file(source, TOCSIN_WITH_EARLIER, path) != NULL};
        if (!*tag->text)
            tocsin_source_report(source, TOCSIN_SEVERITY_ERROR, tag->where, "<Sound> names no file");
        else if (!TOCSIN_PUSH(tocsin_source_context(source), reader->sounds, sound))
            tocsin_source_out_of_memory(source);
    }
    if (reader->sounds.count)
        tocsin_foreign_add_files(source, parent, reader->sounds.items, reader->sounds.count, &reader->missing);
}

static void read_group(group_reader *reader, const group_file *found) {
    tocsin_source *source = reader->source;
    const tocsin_mod *mod = reader->mod;
    const tocsin_tag *root = found->root;
    check_elements(source, root);
    if (!tocsin_tag_child(root, "Path") || !tocsin_tag_child(root, "Sound")) {
        tocsin_source_report(source, TOCSIN_SEVERITY_ERROR, root->where,
                             "a sound group needs a <Path> and at least one <Sound>");
        return;
    }
    const char *name = found->file->path;
    if (tocsin_name_starts(name, mod->root_in_source))
        name = TOCSIN_JOIN(source, mod->source_in_mod, tocsin_name_after(name, mod->root_in_source));
    if (tocsin_name_starts(name, AUDIO))
        name += strlen(AUDIO);

    tocsin_node *group = tocsin_source_define(source, TOCSIN_ELEMENT_GROUP, name, root->where);
    tocsin_node_set(source, group, TOCSIN_KEY_CLASS, CLASS, TOCSIN_NOWHERE);
    for (size_t i = 0; i < TOCSIN_COUNT(quantities); i++)
        read_quantity(source, root, group, &quantities[i]);
    const tocsin_tag *tag = read_flag(source, root, "Omnipresent");
    if (tag)
        tocsin_node_set_number(source, group, TOCSIN_KEY_POSITIONED, false, tag->where);
    tag = read_flag(source, root, "Distanceless");
    if (tag)
        tocsin_node_set_number(source, group, TOCSIN_KEY_DISTANCE_MODEL, TOCSIN_DISTANCE_NONE, tag->where);

    tocsin_node *parent = group;
    tag = tocsin_tag_child(root, "HeardBy");
    if (tag && tocsin_name_equals(tag->text, "owner")) {
        parent = tocsin_node_add(source, group, TOCSIN_ELEMENT_LAYER, NULL, tag->where);
        tocsin_node_set(source, parent, TOCSIN_KEY_WHEN, "owner!=other", TOCSIN_NOWHERE);
    } else if (tag) {
        tocsin_source_report(source, TOCSIN_SEVERITY_WARNING, tag->where,
                             "HeardBy knows only \"owner\", not \"%s\", so everyone hears this group", tag->text);
    }
    read_sounds(reader, root, parent);
}

/* Keeps the files that are sound groups. True if all of them are. */
static bool find_groups(group_reader *reader, const tocsin_file *const *files, size_t count) {
    static const char *const roots[] = {"SoundGroup", NULL};
    static const tocsin_document_kind kind = {.roots = roots};
    tocsin_source *source = reader->source;
    bool all = true;
    for (size_t i = 0; i < count; i++) {
        bool is_group = false;
        const group_file found = {files[i], tocsin_document_read(reader->mod->parser, files[i], &kind,
                                                                 tocsin_source_scratch(source), &is_group)};
        all &= is_group;
        if (found.root && !TOCSIN_PUSH(tocsin_source_context(source), reader->found, found))
            tocsin_source_out_of_memory(source);
        if (is_group && !found.root)
            tocsin_source_claim(source, files[i]->path);
    }
    return all;
}

/* The folders of `path` that come before `end`; NULL if it does not end with those folders. */
static const char *folders_before(tocsin_source *source, const char *path, const char *end) {
    const char *tail = tocsin_name_tail(path, end);
    return tail && (tail == path || tocsin_fold(tail[-1]) == '/')
               ? tocsin_foreign_text(source, path, (size_t)(tail - path))
               : NULL;
}

/* Nearly every group lies in the folder that its Path names, so comparing the two places the source in the mod. A
 * group whose first sound is really beside it settles the matter. */
static void find_roots(group_reader *reader) {
    tocsin_source *source = reader->source;
    tocsin_mod *mod = reader->mod;
    bool guessed = false;
    for (size_t i = 0; i < reader->found.count; i++) {
        const group_file *found = &reader->found.items[i];
        const char *path = found->file->path;
        const char *here = tocsin_foreign_text(source, path, tocsin_foreign_folder_length(path));
        const char *named = sound_folder(source, found->root);
        const char *inside = folders_before(source, named, here), *above = folders_before(source, here, named);
        const tocsin_tag *sound = tocsin_tag_child(found->root, "Sound");
        if (!sound || !*named || (!inside && !above))
            continue;
        const bool sure = tocsin_source_find_file(source, TOCSIN_THIS_SOURCE, TOCSIN_JOIN(source, here, sound->text));
        if (sure || !guessed) {
            mod->source_in_mod = inside ? inside : "";
            mod->root_in_source = inside ? "" : above;
        }
        if (sure)
            return;
        guessed = true;
    }
}

bool tocsin_mod_read_groups(tocsin_mod *mod) {
    tocsin_source *source = mod->source;
    group_reader reader = {.mod = mod, .source = source};
    const tocsin_file *only = tocsin_source_only(source);
    size_t count = 0;
    if (!only) {
        const tocsin_file *const *files = tocsin_mod_list(mod, TOCSIN_THIS_SOURCE, AUDIO, &count);
        if (find_groups(&reader, files, count) && count)
            tocsin_source_claim(source, AUDIO);
    }
    if (!count) {
        const tocsin_file *const *files = only ? &only : tocsin_mod_list(mod, TOCSIN_THIS_SOURCE, "", &count);
        find_groups(&reader, files, only ? tocsin_name_ends(only->path, ".xml") : count);
        for (size_t i = 0; only && i < reader.found.count; i++)
            tocsin_source_claim(source, only->path);
        find_roots(&reader);
    }

    const bool any = reader.found.count > 0;
    if (any)
        define_class(source, TOCSIN_IN_FILE(reader.found.items[0].root->where.file));
    for (size_t i = 0; i < reader.found.count; i++)
        read_group(&reader, &reader.found.items[i]);
    tocsin_foreign_report_missing(source, &reader.missing);
    TOCSIN_ARRAY_FREE(tocsin_source_context(source), reader.found);
    TOCSIN_ARRAY_FREE(tocsin_source_context(source), reader.sounds);
    return any;
}

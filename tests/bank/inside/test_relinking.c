/* A bank that was reached by changes holds what a fresh link of its sources does. Set TOCSIN_RELINK_SEEDS for more. */
#include "bank/banks.h"
#include "bank/link.h"
#include "bank/link_problems.h"
#include "bank/paths.h"
#include "base/random.h"
#include "formats/read_source.h"

/* ---- All that a bank holds, as text ---- */

typedef TOCSIN_ARRAY(char) text;

static void say(text *out, const char *format, ...) TOCSIN_PRINTF(2);

static void say(text *out, const char *format, ...) {
    TOCSIN_FORMAT_MESSAGE(line, format);
    const size_t length = strlen(line);
    assert_true(TOCSIN_RESERVE(NULL, *out, out->count + length + 1));
    memcpy(out->items + out->count, line, length + 1);
    out->count += length;
}

static unsigned long long digest(const void *memory, size_t bytes) {
    uint64_t hash = 0;
    for (size_t i = 0; i < bytes; i++)
        hash = hash * 0x100000001B3U + ((const unsigned char *)memory)[i];
    return hash;
}

static void say_terms(text *out, tocsin_terms terms) {
    for (uint32_t i = 0; i < terms.count; i++)
        say(out, " when %llx", (unsigned long long)terms.items[i].key + 3 * terms.items[i].value);
}

static void say_bus(text *out, const tocsin_bank *of, const tocsin_bus *bus) {
    for (; bus; bus = bus->parent) {
        assert_string_equal(bus->name, of->buses[bus->index].name);
        say(out, " %s#%u%s", bus->name, bus->index, bus->budgeted ? "" : "!");
    }
}

/* One that another definition plays must be the bank's own, or else stand for a file. */
static void say_sound(text *out, const tocsin_bank *of, const tocsin_group *group) {
    if (!group) {
        say(out, " silence");
    } else if (strchr(group->name, '{')) {
        assert_int_equal(tocsin_bank_find_group(of, group->name)->layers->choice_count, group->layers->choice_count);
        for (uint32_t i = 0; i < group->layers->choice_count; i++)
            say(out, " %s by %s %p", group->layers->choices[i].path, group->name,
                (const void *)group->layers->choices[i].file->mount);
    } else if (group == tocsin_bank_find_group(of, group->name)) {
        say(out, " group %s", group->name);
    } else {
        assert_ptr_equal(group->properties, tocsin_bank_default_properties(of));
        assert_ptr_equal(group->layers[0].choices[0].file->mount, tocsin_stack_find(of->stack, group->name)->mount);
        say(out, " file %s", group->name);
    }
}

static void say_followed(text *out, const tocsin_bank *of, const tocsin_curves *curves) {
    for (uint32_t i = 0; curves && i < curves->count; i++) {
        const tocsin_parameter *parameter = curves->items[i].parameter;
        assert_true(parameter->id == of->parameters[parameter->index].id);
        say(out, " by %s#%u", parameter->name, parameter->index);
    }
}

static void say_properties(text *out, const tocsin_bank *of, const tocsin_properties *set) {
    for (const tocsin_key_row *row = tocsin_keys; row->fallback; row++)
        if (row->kind < TOCSIN_VALUE_TEXT && row->kind != TOCSIN_VALUE_TIME &&
            memcmp((const char *)set + row->offset, (const char *)&of->defaults->values + row->offset, row->bytes) != 0)
            say(out, " %s=%llx", row->name, digest((const char *)set + row->offset, row->bytes));
    say(out, " %llx", digest(tocsin_style_of(set)->mask, sizeof tocsin_style_of(set)->mask));
    say_bus(out, of, set->bus);
    for (uint32_t i = 0; set->sends && i < set->sends->count; i++) {
        say(out, " send %g", set->sends->gains[i]);
        say_bus(out, of, set->sends->buses[i]);
        say_followed(out, of, set->sends->curves[i]);
    }
    TOCSIN_EACH_CURVES (curves, set->curves) {
        for (const tocsin_curve *curve = curves->items; curve < curves->items + curves->count; curve++) {
            const tocsin_parameter *parameter = curve->parameter;
            assert_true(parameter->id == of->parameters[parameter->index].id);
            say(out, " %s by %s#%u %g %g", tocsin_keys[curves->drives].name, parameter->name, parameter->index,
                parameter->initial, curve->outputs[0]);
        }
    }
    if (set->channel)
        say(out, " channel %s %u", set->channel->name, set->channel->limit);
    say_sound(out, of, set->start_sound);
    say_sound(out, of, set->stop_sound);
}

static void say_group(text *out, const tocsin_bank *of, const tocsin_group *group) {
    say(out, " %s %d", group->name, group->is_playlist);
    say_properties(out, of, group->properties);
    for (const tocsin_layer *layer = group->layers; layer < group->layers + group->layer_count; layer++) {
        say(out, "\n  layer %p", (const void *)layer->node);
        say_properties(out, of, layer->properties);
        say_sound(out, of, layer->group);
        for (uint32_t i = 0; i < layer->choice_count; i++) {
            const tocsin_choice *choice = &layer->choices[i];
            say(out, "\n    %s %s %g %u %s", choice->path, choice->file ? "from" : "absent", choice->weight,
                choice->cue_count, choice->caption_count ? choice->captions[0].text : "");
            /* The folder of a source that is one file may list a file twice, so its address proves nothing. */
            say(out, " %p", choice->file ? (const void *)choice->file->mount : NULL);
            say_terms(out, choice->when);
            say_properties(out, of, choice->properties);
        }
    }
}

static void say_actor(text *out, const tocsin_bank *of, const tocsin_actor *actor) {
    say_terms(out, actor->conditions);
    for (size_t i = 0; i < actor->actions->count; i++) {
        const tocsin_action_set *set = &actor->actions->sets[i];
        for (uint32_t k = 0; k < set->count; k++) {
            say(out, "\n  on %llx", (unsigned long long)set->id);
            say_terms(out, set->items[k].when);
            say_sound(out, of, set->items[k].group);
        }
    }
}

static void say_animation(text *out, const tocsin_bank *of, const tocsin_animation *animation) {
    say(out, " %u frames, %u sounds", animation->frames, animation->sound_count);
    for (uint32_t i = 0; i < animation->sound_count + animation->mark_count; i++) {
        const tocsin_mark *mark = &animation->sounds[i];
        say(out, "\n  mark %g %u %d %s", mark->fraction, mark->frame, mark->facing, mark->action ? mark->action : "");
        say_sound(out, of, mark->group);
    }
}

static void say_entry(text *out, const tocsin_bank *of, const tocsin_entry *entry) {
    const tocsin_element element = (tocsin_element)entry->kind;
    assert_ptr_equal(entry, tocsin_bank_entry(of, element, entry->node->name));
    const tocsin_entry *parent = tocsin_kind_has_handle(element) ? NULL : entry->parent;
    if (parent)
        assert_ptr_equal(parent, tocsin_bank_entry(of, TOCSIN_ELEMENT_CLASS, parent->node->name));
    say(out, "\n%s %s %p %p", tocsin_elements[element].name, entry->node->name, (const void *)entry->node,
        parent ? (const void *)parent->node : NULL);
    if (element == TOCSIN_ELEMENT_GROUP)
        say_group(out, of, entry->linked);
    else if (element == TOCSIN_ELEMENT_CLASS)
        say_properties(out, of, entry->linked);
    else if (element == TOCSIN_ELEMENT_ACTOR)
        say_actor(out, of, entry->linked);
    else if (element == TOCSIN_ELEMENT_ANIMATION)
        say_animation(out, of, entry->linked);
    else if (element == TOCSIN_ELEMENT_CHANNEL)
        say(out, " %u", ((const tocsin_channel *)entry->linked)->limit);
}

static int place_of(const tocsin_bank *of, const tocsin_bus *bus) {
    if (bus)
        assert_ptr_equal(bus, &of->buses[bus->index]);
    return bus ? (int)bus->index : -1;
}

static void say_mix(text *out, const tocsin_bank *of) {
    for (const tocsin_bus *bus = of->buses; bus < of->buses + of->bus_count; bus++) {
        assert_ptr_equal(bus, tocsin_bank_find_bus(of, bus->name));
        say(out, "\n%s under %d: %u %d %d %d %llx", bus->name, place_of(of, bus->parent), bus->mix_order, bus->budgeted,
            bus->is_filtered, bus->is_played_on, digest(bus->levels, sizeof bus->levels));
        for (size_t level = 0; level < TOCSIN_LEVEL_COUNT; level++)
            say_followed(out, of, bus->curves[level]);
        for (uint32_t i = 0; i < bus->send_count; i++)
            say(out, " send %d", place_of(of, bus->sends[i]));
        for (uint32_t i = 0; i < bus->effect_count; i++)
            say(out, " %s %d", bus->effects[i].type->name, place_of(of, bus->effects[i].side_chain));
    }
    for (size_t i = 0; i < of->duck_count; i++)
        say(out, "\nduck %d %d", place_of(of, of->ducks[i].cause), place_of(of, of->ducks[i].bus));
    for (const tocsin_snapshot *snapshot = of->snapshots; snapshot < of->snapshots + of->snapshot_count; snapshot++) {
        assert_ptr_equal(snapshot, tocsin_bank_find_snapshot(of, snapshot->name));
        say(out, "\nsnapshot %s", snapshot->name);
        for (const tocsin_snapshot_level *set = snapshot->levels; set < snapshot->levels + snapshot->level_count; set++)
            say(out, " %d %d %g", place_of(of, set->bus), set->level, set->value);
    }
    size_t count = 0;
    for (const tocsin_parameter *parameter = tocsin_bank_parameters(of, &count); count; count--, parameter++) {
        assert_ptr_equal(parameter, tocsin_bank_find_parameter(of, parameter->name));
        say(out, "\n%s#%u %g %g %llx", parameter->name, parameter->index, parameter->initial,
            parameter->smoothing_seconds, digest(parameter->group_ids, parameter->group_count * sizeof(uint64_t)));
        if (parameter->level_of)
            say_bus(out, of, parameter->level_of);
    }
}

static void say_problem(text *out, const char *file, uint32_t line, uint32_t column, const char *message) {
    say(out, "\n%s:%u:%u: %s\n", file, line, column, message);
}

static void say_problems(text *out, const tocsin_bank *of, bool has_hints) {
    tocsin_arena arena = {0};
    const tocsin_problems problems = tocsin_bank_problems(of, has_hints, &arena);
    assert_int_equal(problems.count, tocsin_bank_problem_count(of));
    say(out, "%s", "");
    for (const tocsin_problem *problem = problems.first; problem; problem = problem->next)
        say_problem(out, problem->where.file, problem->where.line, problem->where.column, problem->message);
    tocsin_arena_free(&arena);
}

/* Free it. */
static char *contents(const tocsin_bank *of) {
    text out = {0};
    for (size_t element = 0; element < TOCSIN_ELEMENT_COUNT; element++)
        TOCSIN_EACH_ENTRY (entry, &of->tables[element])
            say_entry(&out, of, entry);
    const tocsin_group *group = NULL;
    for (uint64_t cursor = 0; (group = tocsin_bank_next_file_group(of, &cursor));)
        say_sound(&out, of, group);
    say_mix(&out, of);
    say_problems(&out, of, true);
    say(&out, "\n%zu facts, %zu items", tocsin_tree_count(&of->facts), of->item_count);
    return out.items;
}

static void assert_same_text(const char *got, const char *expected) {
    size_t at = 0;
    while (got[at] && got[at] == expected[at])
        at++;
    const size_t from = at - TOCSIN_MIN(at, 300);
    if (got[at] != expected[at])
        fail_msg("got\n%.600s\nexpected\n%.600s", got + from, expected + from);
}

/* ---- Random sources ---- */

static tocsin_random chance;

#define PICK(list) (list)[tocsin_random_below(&chance, COUNT(list))]

static const char *const paths[] = {"a.wav",       "a.ogg",        "A.wav",     "b.wav",   "b.wav.ogg", "g1.wav",
                                    "n1.wav",      "n2.wav",       "n2.ogg",    "n3.ogg",  "d/a.wav",   "d/b.ogg",
                                    "D/c.wav",     "d/e/a.wav",    "d/n1.wav",  "d/a.txt", "top/a.wav", "top/z.wav",
                                    "top/d/z.wav", "\xC3\x89.wav", "dd.x/a.wav"};
static const char *const written_paths[] = {
    "a",         "a.wav",     "./b",    "b.wav", "n{n}",  "d/n{n}.wav",       "*",      "?.ogg",   "d/*",
    "D\\a",      "d/a*",      "d*/a",   "*/a",   "d/e/*", "d/a.txt",          "z",      "d/z*",    "top/a",
    "e\xCC\x81", "\xC3\xA9*", "dd.x/a", "gone",  "{k}",   "{language}/a.wav", "d/{k}*", "{k}/n{n}"};

/* `$` and a letter stand for a random name of that kind, a digit, a path, a sound or some properties. */
static const char *const definitions[] = {
    "<group name='$g' $P><file $F>$f</file></group>",
    "<group name='$g' class='$c'><file>$f</file><file optional='yes' when='k=$1'>$f</file></group>",
    "<group name='$g' class='$c'><file>$f<caption>$1</caption></file></group>",
    "<group name='$g' $P><cue at='1'/><layer play='$s'/><layer $F><file>$f</file></layer></group>",
    "<group name='$g'><layer play='$g'/><layer play='$g'/></group>",
    "<playlist name='$g' $P><file>$f</file></playlist>",
    "<class name='$c' parent='$c' $P/>",
    "<class name='$c' $P/>",
    "<channel name='$h' limit='$1' when_full='drop'/>",
    "<bus name='$b' gain='0.$1'/>",
    "<bus name='$b' parent='$b' send='$b:0.$1'><duck bus='$b'/><compressor side_chain='$b'/></bus>",
    "<snapshot name='s$1'><set bus='$b' low_pass='$100' send='$b'/></snapshot>",
    "<bus name='$b' gain_by='$p 0:1'><send bus='$b' gain_by='$p 0:1'/></bus>",
    "<class name='$c' parent='$c'><send bus='$b' gain_by='$p 0:1'/></class>",
    "<group name='$g' class='$c'><send bus='$b' gain='0.$1'/><file>$f</file></group>",
    "<parameter name='$p' level_of='$b'/>",
    "<parameter name='$p' smoothing='$1'/>",
    "<parameter name='$p' default='$1' instances='$g $g'/>",
    "<actor name='$a' conditions='k=$1'><on action='x$1' play='$s'/><on action='y' when='k=$1' play='$s'/></actor>",
    "<actor name='$a' parent='$a $a'><on action='y' when='k=$1' play='$s'/></actor>",
    "<animation name='$n' frames='$1' play='$s'><mark at='0.$1' play='$s'/></animation>",
    "<animation name='$n' frames='$10'><include animation='$n'/><mark frame='$1' action='x'/></animation>",
};
static const char *const file_properties[] = {"", "gain='0.$1'", "bus='$b'", "send='$b:0.5'", "gain_by='$p 0:0.$1'"};
static const char *const properties[] = {"$F", "$F", "channel='$h'", "start_sound='$s'", "stop_sound='$s' $F"};

static void expand(text *out, const char *form) {
    static const char *const usual_buses[] = {"music", "sound", "effects", "Music"};
    for (; *form; form++) {
        if (*form != '$') {
            say(out, "%c", *form);
            continue;
        }
        const char kind = *++form;
        const uint32_t roll = tocsin_random_below(&chance, 12);
        if (kind == '1')
            say(out, "%u", 1 + roll % 9);
        else if (kind == 'f')
            say(out, "%s", PICK(written_paths));
        else if (kind == 's' || kind == 'F' || kind == 'P')
            expand(out, kind == 's'   ? (roll % 2 ? "$g" : "$f")
                        : kind == 'F' ? PICK(file_properties)
                                      : PICK(properties));
        else if (roll == 0 && (kind == 'b' || kind == 'c'))
            say(out, "%s", kind == 'b' ? PICK(usual_buses) : "playlist");
        else
            say(out, "%c%u", roll == 1 ? kind - 'a' + 'A' : kind, tocsin_random_below(&chance, kind == 'g' ? 12 : 4));
    }
}

static void add_repeated(text *out, const char *format, int count) {
    char *part = repeated(format, count);
    for (const char *at = part; *at; at++)
        say(out, "%c", *at);
    free(part);
}

/* Parts that come to a limit only together, or with the definitions above. */
static void add_extreme(text *out) {
    static const struct {
        const char *before, *each, *after;
        int count;
    } parts[] = {
        {"", "<bus name='many%d'/>", "", 247},
        {"", "<class name='deep%d' parent='deep%d'/>", "<class name='deep61' parent='$c'/>", 61},
        {"", "<group name='long%d'><layer play='long%d'/></group>", "<group name='long5' stop_sound='$g'/>", 5},
        {"<group name='$g'>", "<layer play='a'/>", "</group>", 200},
    };
    const size_t i = tocsin_random_below(&chance, COUNT(parts));
    expand(out, parts[i].before);
    add_repeated(out, parts[i].each, parts[i].count);
    expand(out, parts[i].after);
}

static char *random_xml(uint32_t count) {
    text out = {0};
    say(&out, "<audio>\n");
    while (count--) {
        expand(&out, PICK(definitions));
        say(&out, "\n");
    }
    if (!tocsin_random_below(&chance, 30))
        add_extreme(&out);
    say(&out, "</audio>");
    return out.items;
}

static tocsin_source *read_source(const tocsin_source_desc *desc) {
    const tocsin_context context = heard_context(), quiet = tocsin_context_quiet(&context);
    tocsin_source *source = NULL;
    tocsin_read_source(&quiet, desc, bank, &source);
    assert_non_null(source);
    return source;
}

/* `padding` is a number of files that nothing uses. */
static tocsin_source *random_memory_source(const char *name, uint32_t definition_count, uint32_t padding) {
    static tocsin_memory_file files[4100];
    static char names[COUNT(files)][24];
    char *xml = random_xml(definition_count);
    size_t count = 0;
    files[count++] = (tocsin_memory_file){"audio.xml", xml, strlen(xml)};
    const size_t first = tocsin_random_below(&chance, COUNT(paths));
    for (size_t i = tocsin_random_below(&chance, 2) ? 0 : tocsin_random_below(&chance, 7); i > 0; i--)
        files[count++] = (tocsin_memory_file){paths[(first + 5 * i) % COUNT(paths)], "", 0};
    for (uint32_t i = 0; i < padding; i++) {
        snprintf(names[i], sizeof names[i], "unused/%u.txt", i);
        files[count++] = (tocsin_memory_file){names[i], "", 0};
    }
    tocsin_source *source = read_source(&(tocsin_source_desc){.path = name, .files = files, .file_count = count});
    free(xml);
    /* As for an archive with one top folder. */
    if (!tocsin_random_below(&chance, 3))
        source->fallback = tocsin_mount_subfolder(source->mounts.items[0], "top/");
    return source;
}

/* Its folder is listed only as far as the linker asks. */
static tocsin_source *random_plain_file_source(void) {
    static const char *folders[3];
    const uint32_t which = tocsin_random_below(&chance, COUNT(folders));
    if (!folders[which]) {
        folders[which] = make_folder();
        for (size_t i = which; i < COUNT(paths); i += 5)
            write_text(folders[which], paths[i], "");
    }
    char *xml = random_xml(2);
    tocsin_source *source = read_source(&(tocsin_source_desc){.path = write_text(folders[which], "one.xml", xml)});
    free(xml);
    return source;
}

/* ---- The comparison ---- */

static void collect(void *out, const tocsin_diagnostic *diagnostic) {
    say_problem(out, diagnostic->file, diagnostic->line, diagnostic->column, diagnostic->message);
}

typedef struct stack_change {
    tocsin_source *sources[64];
    size_t count;
    tocsin_source *made[3];
    size_t made_count;
} stack_change;

static size_t place_named(const stack_change *change, const char *path) {
    size_t place = 1;
    while (place < change->count && !tocsin_same_source_path(path, change->sources[place]->path))
        place++;
    return place;
}

static void change_one(stack_change *change) {
    const uint32_t roll = tocsin_random_below(&chance, 20);
    tocsin_source **sources = change->sources;
    if (change->count > 2 && (roll < 5 || change->count > 14)) {
        const size_t place = 2 + tocsin_random_below(&chance, (uint32_t)change->count - 2);
        memmove(sources + place, sources + place + 1, (--change->count - place) * sizeof *sources);
        return;
    }
    const char *name = roll == 5 ? "" : text_of("mod%u", tocsin_random_below(&chance, 12));
    tocsin_source *source = roll == 6 || roll == 7
                                ? random_plain_file_source()
                                : random_memory_source(name, tocsin_random_below(&chance, 6), roll == 8 ? 1100 : 0);
    change->made[change->made_count++] = source;
    size_t place = place_named(change, source->path);
    /* A source that was read in the background goes over those that were loaded meanwhile. */
    if (place == change->count++ && roll > 17 && place > 2) {
        sources[place] = sources[place - 1];
        place--;
    } else if (place + 1 < change->count) {
        change->count--;
    }
    sources[place] = source;
}

/* Each problem that `base` lacked must have been reported once, and no other. */
static void check_reports(const char *reported, const tocsin_bank *made, const tocsin_bank *base) {
    size_t count = 0, lines = 0;
    const tocsin_link_problem *problem = NULL;
    for (uint64_t cursor = 0; (problem = tocsin_bank_next_fact(made, TOCSIN_FACT_PROBLEM, &cursor));) {
        if (tocsin_tree_range(&base->facts, problem->fact.key, problem->fact.key).value)
            continue;
        assert_contains(reported, text_of("%s:%u:%u: %.5s", problem->where.file, problem->where.line,
                                          problem->where.column, problem->message));
        count++;
    }
    for (; *reported; reported++)
        lines += *reported == '\n';
    assert_int_equal(lines, 2 * count);
}

static const tocsin_file *search_every_source(tocsin_stack stack, const char *path) {
    const tocsin_file *rivals[2] = {0};
    path = tocsin_path_tidy(path);
    for (int is_fallback = 0; is_fallback < 2 && !rivals[0]; is_fallback++) {
        const tocsin_file *exact = tocsin_stack_find_exact(stack, is_fallback, path);
        if (exact)
            return exact;
        tocsin_stack_complete(stack, is_fallback, path, rivals);
    }
    const char *extension = tocsin_path_audio_extension(path);
    for (int is_fallback = 0; is_fallback < 2 && extension; is_fallback++)
        tocsin_stack_complete(stack, is_fallback, text_of("%.*s", (int)(extension - path), path), rivals);
    return rivals[1] ? NULL : rivals[0];
}

/* The index must answer as a search of every source does. */
static void check_index(const tocsin_bank *of) {
    tocsin_stack_room room;
    tocsin_file_list all = {0}, indexed = {0};
    for (size_t i = 0; i < COUNT(written_paths); i++) {
        const char *path = written_paths[i], *prefix = text_of("%.*s", (int)strcspn(path, "*?"), path);
        assert_ptr_equal(tocsin_bank_find_file(of, path), search_every_source(of->stack, path));
        if (!strpbrk(path, "*?"))
            continue;
        const tocsin_stack some = tocsin_sources_for_prefix(&of->sources, of->stack, prefix, &room);
        assert_true(tocsin_stack_list(NULL, of->stack, prefix, ".wav", &all));
        assert_true(tocsin_stack_list(NULL, some, prefix, ".wav", &indexed));
        assert_int_equal(indexed.count, all.count);
        for (size_t k = 0; k < all.count; k++)
            assert_ptr_equal(indexed.items[k], all.items[k]);
    }
    for (size_t i = 1; i < of->stack.count; i++)
        assert_int_equal(tocsin_bank_source_place(of, of->stack.sources[i]->path),
                         *of->stack.sources[i]->path ? i : of->stack.count);
    TOCSIN_ARRAY_FREE(NULL, all);
    TOCSIN_ARRAY_FREE(NULL, indexed);
}

static void check_against_fresh(const tocsin_bank *made, const char *made_contents) {
    text reported = {0}, listed = {0};
    say(&reported, "%s", "");
    tocsin_bank *fresh = NULL;
    tocsin_bank_link(&(tocsin_context){.report = collect, .user = &reported}, made->stack, NULL, &fresh);
    char *fresh_contents = contents(fresh);
    assert_same_text(made_contents, fresh_contents);
    say_problems(&listed, made, true);
    assert_same_text(listed.items, reported.items);
    tocsin_bank_release(fresh);
    free(fresh_contents);
    free(reported.items);
    free(listed.items);
}

/* Links with each allocation refused in turn. */
static void check_refusals(tocsin_stack stack) {
    const tocsin_context context = heard_context(), quiet = tocsin_context_quiet(&context);
    tocsin_bank *made = NULL;
    for (long refusals = 1; !made; refusals += 1 + refusals / 64) {
        heard.refuse_allocation = heard.allocations + refusals;
        const tocsin_result result = tocsin_bank_link(&quiet, stack, bank, &made);
        assert_int_equal(result == TOCSIN_ERROR_MEMORY, made == NULL);
    }
    heard.refuse_allocation = 0;
    tocsin_bank_release(made);
}

/* Returns whether the new bank shares entries with the old. */
static bool step(char **made_contents) {
    stack_change change = {.count = bank->stack.count};
    memcpy(change.sources, bank->stack.sources, change.count * sizeof *change.sources);
    for (size_t left = tocsin_random_below(&chance, 6) ? 1 : COUNT(change.made); left; left--)
        change_one(&change);
    const tocsin_stack stack = {change.sources, change.count};
    if (!tocsin_random_below(&chance, 8))
        check_refusals(stack);

    text reported = {0};
    say(&reported, "%s", "");
    tocsin_bank *made = NULL;
    const tocsin_result result =
        tocsin_bank_link(&(tocsin_context){.report = collect, .user = &reported}, stack, bank, &made);
    assert_int_equal(result, reported.count ? TOCSIN_ERROR_DATA : TOCSIN_OK);
    check_reports(reported.items, made, bank);
    free(reported.items);
    const bool is_shared = made->defaults == bank->defaults;

    /* What the new bank reaches must not go with the old one. */
    for (size_t i = 0; i < change.made_count; i++)
        tocsin_source_release(change.made[i]);
    tocsin_bank_release(bank);
    bank = made;
    *made_contents = contents(bank);
    check_against_fresh(bank, *made_contents);
    check_index(bank);
    return is_shared;
}

static void random_changes_give_what_a_fresh_link_does(void **state) {
    (void)state;
    enum {
        STEPS = 40
    };
    const long seeds = setting("TOCSIN_RELINK_SEEDS", 20);
    long shared_count = 0;
    for (long seed = 1; seed <= seeds; seed++) {
        chance.state = (uint64_t)seed;
        const tocsin_context context = heard_context(), quiet = tocsin_context_quiet(&context);
        assert_int_equal(load_over(NULL), TOCSIN_OK);
        /* A large source under the others makes it worth while to link only what they change. */
        tocsin_source *game = random_memory_source("game", tocsin_random_below(&chance, 25), 4000);
        tocsin_bank *built_in = bank, *kept = NULL;
        tocsin_bank_link_with(&quiet, built_in->stack, 1, game, built_in, &bank);
        tocsin_bank_release(built_in);
        tocsin_source_release(game);

        char *kept_contents = NULL;
        for (int i = 0; i < STEPS; i++) {
            char *now = NULL;
            shared_count += step(&now);
            if (i == STEPS / 2) {
                kept = tocsin_bank_retain(bank);
                kept_contents = now;
            } else {
                free(now);
            }
        }
        tocsin_bank_release(bank);
        bank = kept;
        char *later = contents(kept);
        assert_same_text(later, kept_contents);
        free(later);
        free(kept_contents);
        assert_int_equal(drop_bank(state), 0);
    }
    assert_true(shared_count > seeds * STEPS * 2 / 3);
}

/* A fresh link enters a cycle, or a chain that is too long, by the first definition that leads there. */
static void a_new_way_in_moves_the_cut(void **state) {
    (void)state;
    static const struct {
        const char *later_each, *later_end, *earlier_each, *earlier_end;
        int count;
    } cases[] = {
        {"", "<class name='a' parent='b' gain='0.5'/><class name='b' parent='a'/>", "", "<class name='x' parent='b'/>",
         0},
        {"", "<group name='a' stop_sound='b'/><group name='b' stop_sound='a'/>", "", "<group name='x' stop_sound='b'/>",
         0},
        {"<class name='b%d' parent='b%d'/>", "<class name='b40'/>", "<class name='a%d' parent='a%d'/>",
         "<class name='a40' parent='b0'/>", 40},
        {"<group name='b%d' stop_sound='b%d'/>", "<group name='b5'/>", "<group name='a%d' stop_sound='a%d'/>",
         "<group name='a5' stop_sound='b0'/>", 5},
        /* Each link of this chain is cut for its number of files, so no group is high, though the chain is long. */
        {"<group name='b%d'><layer play='full'/><layer play='b%d'/></group>", "<group name='b6'/>",
         "<group name='a%d' stop_sound='a%d'/>", "<group name='a6' stop_sound='b0'/>", 6},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        text game = {0}, later = {0}, earlier = {0};
        say(&game, "<group name='full'>");
        add_repeated(&game, "<layer/>", TOCSIN_MAX_FILES_PER_PLAY);
        say(&game, "</group>");
        add_repeated(&later, cases[i].later_each, cases[i].count);
        say(&later, "%s", cases[i].later_end);
        add_repeated(&earlier, cases[i].earlier_each, cases[i].count);
        say(&earlier, "%s", cases[i].earlier_end);
        const char *const loads[][2] = {
            {"game", game.items}, {"earlier", ""}, {"later", later.items}, {"earlier", earlier.items}, {"earlier", ""}};
        for (size_t k = 0; k < COUNT(loads); k++) {
            load_named(loads[k][0], loads[k][1], "");
            char *now = contents(bank);
            check_against_fresh(bank, now);
            free(now);
        }
        free(game.items);
        free(later.items);
        free(earlier.items);
        assert_int_equal(drop_bank(state), 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        BANK_TEST(random_changes_give_what_a_fresh_link_does),
        BANK_TEST(a_new_way_in_moves_the_cut),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

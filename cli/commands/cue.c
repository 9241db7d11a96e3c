#include "cli.h"
#include "cues.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_CUES_NAMED = 20
};

/* The options in order, with their places. Those before ALL describe one cue. */
enum {
    AT,
    ID,
    LABEL,
    LENGTH,
    ALL,
    JSON,
};

static const cli_option options[] = {
    {"--at", "TIME", "seconds (20.5), minutes and seconds (1:20.5), or the file's frames (882000f)"},
    {"--id", "N", "the cue's id; a new cue gets the next free one by default"},
    {"--label", "TEXT", "the cue's name"},
    {"--length", "TIME", "add: makes the cue a region"},
    {"--all", NULL, "remove: every cue"},
    {"--json", NULL, "list: print as `tocsin info --json` does"},
    {0},
};

/* One option's value, or an id given as a word. */
typedef struct cue_term {
    int option;
    const char *text;
    double number; /* the id, or the time */
    bool in_frames;
    bool is_exact; /* some cue has just this label, so those that differ in case are not meant */
} cue_term;

typedef struct cue_job {
    const cli_arguments *arguments;
    const char *path;
    cue_term *terms;
    size_t term_count;
    const tocsin_audio_info *info;
    tocsin_cue *added;
    uint32_t *removed;
    tocsin_cue_edit edit;
    int (*plan)(struct cue_job *job);
    int status; /* of the plan */
} cue_job;

static bool read_time(cue_term *term) {
    const char *text = term->text;
    for (int field = 0; field < 3; field++) {
        char *end = NULL;
        const double part = strtod(text, &end);
        if (end == text || (size_t)(end - text) != strspn(text, "0123456789.") || (field && part >= 60))
            return false;
        term->number = term->number * 60 + part;
        term->in_frames = strcmp(end, "f") == 0 && field == 0 && !strchr(text, '.');
        if (*end != ':')
            return term->number < 1e12 && (!*end || term->in_frames || strcmp(end, "s") == 0);
        text = end + 1;
    }
    return false;
}

static int add_term(cue_job *job, int option, const char *text) {
    cue_term *term = &job->terms[job->term_count++];
    *term = (cue_term){.option = option, .text = text};
    if ((option == AT || option == LENGTH) && !read_time(term))
        return cli_bad_usage(job->arguments, "%s takes a time such as 20.5, 1:20.5 or 882000f, not \"%s\"",
                             options[option].name, text);
    if (option == ID) {
        term->number = strtod(text, NULL);
        if (!*text || text[strspn(text, "0123456789")] || term->number > UINT32_MAX)
            return cli_bad_usage(job->arguments, "an id is a whole number from 0 to %u, not \"%s\"", UINT32_MAX, text);
    }
    return CLI_OK;
}

static int64_t frames_of(const cue_job *job, const cue_term *term) {
    return llround(term->in_frames ? term->number : term->number * job->info->rate_hz);
}

/* A cue's options run until one of them comes again. Returns how many, and finds each. */
static size_t next_cue(const cue_job *job, size_t first, const cue_term *found[ALL]) {
    size_t end = first;
    for (; end < job->term_count && !found[job->terms[end].option]; end++)
        found[job->terms[end].option] = &job->terms[end];
    return end - first;
}

static int plan_add(cue_job *job) {
    double last_id = 0;
    for (size_t i = 0; i < job->info->cue_count; i++)
        last_id = fmax(last_id, job->info->cues[i].id);
    for (size_t i = 0; i < job->term_count; i++)
        last_id = fmax(last_id, job->terms[i].option == ID ? job->terms[i].number : 0);
    for (size_t first = 0; first < job->term_count;) {
        const cue_term *found[ALL] = {0};
        first += next_cue(job, first, found);
        if (!found[AT])
            return cli_bad_usage(job->arguments, "each cue needs its own --at");
        const double id = found[ID] ? found[ID]->number : ++last_id;
        if (id > UINT32_MAX)
            return cli_bad_data("%s: no id comes after %u, so give one with --id", job->path, UINT32_MAX);
        job->added[job->edit.add_count++] =
            (tocsin_cue){.id = (uint32_t)id,
                         .frame = frames_of(job, found[AT]),
                         .length_frames = found[LENGTH] ? frames_of(job, found[LENGTH]) : 0,
                         .label = found[LABEL] ? found[LABEL]->text : ""};
    }
    return CLI_OK;
}

static bool matches(const cue_job *job, const cue_term *term, const tocsin_cue *cue) {
    return term->option == ALL || (term->option == ID && cue->id == term->number) ||
           (term->option == AT && cue->frame == frames_of(job, term)) ||
           (term->option == LABEL &&
            (term->is_exact ? strcmp(cue->label, term->text) == 0 : tocsin_same_name(cue->label, term->text)));
}

static int refuse_unknown(const cue_job *job, const cue_term *term) {
    char known[MOST_CUES_NAMED * 12 + 8] = " none";
    const tocsin_audio_info *info = job->info;
    for (size_t i = 0, used = 0; i < info->cue_count && i < MOST_CUES_NAMED; i++)
        used += (size_t)snprintf(known + used, sizeof known - used, " %u", info->cues[i].id);
    return cli_bad_data("%s: nothing was changed: no cue has %s %s; the ids are:%s%s", job->path,
                        options[term->option].name, term->text, known, info->cue_count > MOST_CUES_NAMED ? " ..." : "");
}

static int plan_remove(cue_job *job) {
    const tocsin_audio_info *info = job->info;
    for (cue_term *term = job->terms; term < job->terms + job->term_count; term++) {
        for (size_t i = 0; term->option == LABEL && i < info->cue_count; i++)
            term->is_exact |= strcmp(info->cues[i].label, term->text) == 0;
        size_t i = 0;
        while (i < info->cue_count && !matches(job, term, &info->cues[i]))
            i++;
        if (i == info->cue_count && term->option != ALL)
            return refuse_unknown(job, term);
    }
    for (size_t i = 0; i < info->cue_count; i++) {
        size_t term = 0;
        while (term < job->term_count && !matches(job, &job->terms[term], &info->cues[i]))
            term++;
        if (term < job->term_count)
            job->removed[job->edit.remove_count++] = info->cues[i].id;
    }
    return CLI_OK;
}

static int list(const cue_job *job) {
    tocsin_audio_file *file = NULL;
    if (tocsin_audio_file_open(NULL, job->path, &file) != TOCSIN_OK)
        return CLI_BAD_DATA;
    int status = CLI_OK;
    if (job->term_count)
        status = cli_print_audio_json(tocsin_audio_file_info(file), NULL, 0);
    else
        cli_print_cues(tocsin_audio_file_info(file));
    tocsin_audio_file_close(file);
    return status;
}

typedef struct cue_verb {
    const char *name;
    unsigned takes;    /* a bit for each option */
    const char *needs; /* this and `plan` are NULL if it only reads */
    int (*plan)(cue_job *job);
} cue_verb;

static const cue_verb verbs[] = {
    {"add", 1 << AT | 1 << ID | 1 << LABEL | 1 << LENGTH, "--at", plan_add},
    {"list", 1 << JSON, NULL, NULL},
    {"remove", 1 << AT | 1 << ID | 1 << LABEL | 1 << ALL, "an id, --label, --at or --all", plan_remove},
    {0},
};

static int read_terms(cue_job *job, const cue_verb *verb) {
    const cli_arguments *arguments = job->arguments;
    int status = CLI_OK;
    for (int i = 2; i < arguments->word_count && status == CLI_OK; i++)
        status = verb->plan == plan_remove
                     ? add_term(job, ID, arguments->words[i])
                     : cli_bad_usage(arguments, "unexpected argument \"%s\"", arguments->words[i]);
    for (int i = 0; i < arguments->option_count && status == CLI_OK; i++) {
        const cli_given *given = &arguments->options[i];
        int option = 0;
        while (option < JSON && strcmp(options[option].name, given->name) != 0)
            option++;
        status = verb->takes >> option & 1 ? add_term(job, option, given->value)
                                           : cli_bad_usage(arguments, "cue %s takes no %s", verb->name, given->name);
    }
    if (status == CLI_OK && verb->needs && job->term_count == 0)
        return cli_bad_usage(arguments, "cue %s needs %s", verb->name, verb->needs);
    return status;
}

static tocsin_result plan(void *user, const tocsin_audio_info *info, tocsin_cue_edit *edit) {
    cue_job *job = user;
    job->info = info;
    job->edit.add = job->added = calloc(job->term_count + 1, sizeof *job->added);
    job->edit.remove_ids = job->removed = calloc(info->cue_count + 1, sizeof *job->removed);
    job->status = job->added && job->removed ? job->plan(job) : cli_bad_data("out of memory");
    *edit = job->edit;
    return job->status == CLI_OK ? TOCSIN_OK : TOCSIN_ERROR_ARGUMENT;
}

static int change(cue_job *job) {
    const bool is_done = tocsin_wav_plan_cues(NULL, job->path, plan, job) == TOCSIN_OK;
    const int status = job->status == CLI_OK && !is_done ? CLI_BAD_DATA : job->status;
    for (size_t i = 0; status == CLI_OK && i < job->edit.add_count; i++)
        printf("added cue %u at frame %lld\n", job->added[i].id, (long long)job->added[i].frame);
    for (size_t i = 0; status == CLI_OK && i < job->edit.remove_count; i++)
        printf("removed cue %u\n", job->removed[i]);
    free(job->added);
    free(job->removed);
    return status;
}

static int run(const cli_arguments *arguments) {
    const cue_verb *verb = verbs;
    while (verb->name && strcmp(verb->name, arguments->words[0]) != 0)
        verb++;
    if (!verb->name)
        return cli_bad_usage(arguments, "expected add, list or remove, not \"%s\"", arguments->words[0]);
    cue_job job = {.arguments = arguments, .path = arguments->words[1], .plan = verb->plan};
    job.terms = calloc((size_t)arguments->word_count + (size_t)arguments->option_count, sizeof *job.terms);
    int status = job.terms ? read_terms(&job, verb) : cli_bad_data("out of memory");
    if (job.terms && status == CLI_OK)
        status = verb->plan ? change(&job) : list(&job);
    free(job.terms);
    return status;
}

const cli_command cli_cue_command = {
    .name = "cue",
    .usage = "add FILE --at TIME [--id N] [--label TEXT] [--length TIME] [--at TIME ...]\n"
             "list FILE [--json]\n"
             "remove FILE [ID...] [--id N] [--label TEXT] [--at TIME] [--all]",
    .summary = "Add, list or remove the cues of a WAV file.",
    .details = "To add several cues, repeat the options: one that comes again begins the next cue.\n"
               "  tocsin cue add theme.wav --at 0 --label verse --at 20 --at 1:00 --id 7\n"
               "`remove` takes out every cue that any of its arguments names.\n"
               "The audio and all other chunks stay byte for byte, and the file is replaced in one step or not at all.",
    .options = options,
    .least_words = 2,
    .most_words = CLI_ANY_NUMBER,
    .run = run,
};

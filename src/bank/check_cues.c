/* A file's `cue` says where in some music it fits, but not in which. So it is wrong only if no audio has that cue. */
#include "bank/checking.h"
#include "bank/transitions.h"
#include "base/text.h"
#include "codec/decoder.h"

#include <string.h>

enum {
    MOST_HINTS = 100 /* each compares a name with every label */
};

typedef struct cue_check {
    tocsin_checking *job;
    tocsin_map labels, ids;
    tocsin_map opened;   /* by path, the files whose own cues have all been noted */
    tocsin_map replaced; /* the ids of the cues that the XML writes for the present use */
    size_t missing;
    bool says;
} cue_check;

static bool note_cue(cue_check *check, uint32_t id, const char *label) {
    tocsin_checking *job = check->job;
    if (!tocsin_map_put_id(job->context, &check->ids, id, check))
        return false;
    if (!*label || tocsin_map_get(&check->labels, label))
        return true;
    const char *kept = tocsin_arena_text(&job->arena, label, strlen(label));
    return kept && tocsin_map_put(job->context, &check->labels, kept, check);
}

static bool note_unless_replaced(cue_check *check, const tocsin_cue *cues, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (!tocsin_map_get_id(&check->replaced, cues[i].id) && !note_cue(check, cues[i].id, cues[i].label))
            return false;
    return true;
}

/* A file that does not open is reported by another check. */
static bool note_own_cues(cue_check *check, const tocsin_file *file) {
    const tocsin_checking *job = check->job;
    if (tocsin_map_get(&check->opened, file->path))
        return true;
    if (!check->replaced.count && !tocsin_map_put(job->context, &check->opened, file->path, check))
        return false;
    char name[TOCSIN_MAX_TEXT_BYTES];
    tocsin_file_describe(file, name, sizeof name);
    for (size_t i = 0; i < job->edited_count; i++)
        if (strcmp(job->edited[i].name, name) == 0)
            return note_unless_replaced(check, job->edited[i].cues, job->edited[i].count);
    tocsin_reader *reader = NULL;
    tocsin_decoder *decoder = NULL;
    tocsin_failure failure;
    if (tocsin_reader_open(file, &reader, &failure) != TOCSIN_OK ||
        tocsin_decoder_open(job->context, reader, &decoder, &failure) != TOCSIN_OK)
        return failure.result != TOCSIN_ERROR_MEMORY;
    const tocsin_audio_info *info = tocsin_decoder_info(decoder);
    const bool granted = note_unless_replaced(check, info->cues, info->cue_count);
    tocsin_decoder_close(decoder);
    return granted;
}

static bool note_use(void *user, const tocsin_use *use) {
    cue_check *check = user;
    const tocsin_context *context = check->job->context;
    bool granted = true;
    for (uint32_t i = 0; granted && i < use->choice->cue_count; i++) {
        const tocsin_written_cue *cue = &use->choice->cues[i];
        granted = note_cue(check, cue->id, cue->label) && tocsin_map_put_id(context, &check->replaced, cue->id, check);
    }
    granted = granted && note_own_cues(check, use->choice->file);
    tocsin_map_free(context, &check->replaced);
    return granted;
}

/* A game may also play music by its file's name. */
static bool note_unused(cue_check *check) {
    const tocsin_checking *job = check->job;
    tocsin_file_list files = {0};
    bool granted = tocsin_bank_inventory(job->context, job->bank, &files);
    for (size_t i = 0; granted && i < files.count; i++)
        granted = tocsin_map_get(&job->files, files.items[i]->path) || note_own_cues(check, files.items[i]);
    TOCSIN_ARRAY_FREE(job->context, files);
    return granted;
}

static bool is_known(const cue_check *check, const char *entry) {
    double id = 0;
    const char *end = tocsin_read_number(entry, &id);
    const bool is_id = end && !*end && id >= 0 && id <= UINT32_MAX && id == (uint32_t)id;
    return (is_id && tocsin_map_get_id(&check->ids, (uint32_t)id)) || tocsin_map_get(&check->labels, entry);
}

static const char *nearest_label(const cue_check *check, const char *entry) {
    tocsin_nearest nearest = {.wanted = entry};
    for (size_t i = 0; check->missing < MOST_HINTS && i < check->labels.capacity; i++)
        if (check->labels.slots[i].value)
            tocsin_nearest_offer(&nearest, check->labels.slots[i].name);
    return nearest.best;
}

static void say_missing(cue_check *check, const tocsin_choice *choice, const char *entry) {
    const char *hint = nearest_label(check, entry);
    const tocsin_setting *setting = tocsin_node_get(choice->node, TOCSIN_KEY_ENTRIES);
    tocsin_checking_say(check->job, TOCSIN_SEVERITY_WARNING, setting ? setting->where : choice->node->where,
                        "no music has a cue \"%s\", so \"%s\" is never mixed in there" TOCSIN_HINT, entry, choice->path,
                        TOCSIN_HINT_OF(hint));
}

static bool visit_entries(void *user, const tocsin_use *use) {
    cue_check *check = user;
    for (uint32_t i = 0; i < use->choice->entry_count; i++) {
        if (is_known(check, use->choice->entries[i]))
            continue;
        if (check->says)
            say_missing(check, use->choice, use->choice->entries[i]);
        check->missing++;
    }
    return true;
}

static void visit_transition(cue_check *check, const tocsin_entry *entry) {
    const tocsin_transition *rule = entry->linked;
    if (!rule || !rule->when.cue || is_known(check, rule->when.cue))
        return;
    if (check->says) {
        const char *hint = nearest_label(check, rule->when.cue);
        tocsin_checking_say(check->job, TOCSIN_SEVERITY_WARNING,
                            tocsin_node_get(entry->node, TOCSIN_KEY_SYNC_CUE)->where,
                            "no music has a cue \"%s\", so the change waits for the end" TOCSIN_HINT, rule->when.cue,
                            TOCSIN_HINT_OF(hint));
    }
    check->missing++;
}

static bool has_missing(cue_check *check) {
    check->missing = 0;
    tocsin_bank_visit_uses(check->job->bank, visit_entries, check);
    TOCSIN_EACH_ENTRY (entry, &check->job->bank->tables[TOCSIN_ELEMENT_TRANSITION])
        visit_transition(check, entry);
    return check->missing > 0;
}

/* Files are opened only while some cue is still unaccounted for, so a bank that names none pays nothing. */
bool tocsin_check_cues(tocsin_checking *job) {
    cue_check check = {.job = job};
    const bool granted = (!has_missing(&check) || tocsin_bank_visit_uses(job->bank, note_use, &check)) &&
                         (!has_missing(&check) || note_unused(&check));
    check.says = granted;
    has_missing(&check);
    tocsin_map_free(job->context, &check.labels);
    tocsin_map_free(job->context, &check.ids);
    tocsin_map_free(job->context, &check.opened);
    return granted;
}

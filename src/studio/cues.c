/* The cues of one audio file, as one group plays it. A cue is edited where it is written: in the group's XML, or in the
 * WAV file. A new one goes into the WAV file, or for any other format into the XML. */
#include "bank/cut.h"
#include "base/text.h"
#include "codec/label.h"
#include "studio/outline.h"
#include "studio/query.h"

#include <string.h>

typedef struct cue_sheet {
    const tocsin_file *file;
    tocsin_audio_file *audio;
    const tocsin_audio_info *info;
    const tocsin_choice *choice; /* NULL for a file by itself */
    tocsin_subject_path in_wav, in_xml;
    const tocsin_draft_tag *wav, *xml; /* each is NULL if it cannot be edited */
    bool can_add;                      /* if not, the query's failure says why */
} cue_sheet;

static const tocsin_choice *find_choice(const tocsin_query *query, const cue_sheet *sheet) {
    const tocsin_group *group = tocsin_bank_find_group(query->bank, sheet->in_xml.name);
    const tocsin_entry *entry = tocsin_bank_entry(query->bank, TOCSIN_ELEMENT_GROUP, sheet->in_xml.name);
    const tocsin_node *node = entry ? tocsin_node_find_part(entry->node, sheet->in_xml.part, NULL) : NULL;
    for (uint32_t layer = 0; node && group && layer < group->layer_count; layer++) {
        for (uint32_t i = 0; i < group->layers[layer].choice_count; i++) {
            const tocsin_choice *choice = &group->layers[layer].choices[i];
            if (choice->node == node && tocsin_name_equals(choice->path, sheet->file->path))
                return choice;
        }
    }
    return NULL;
}

static bool open_sheet(tocsin_query *query, cue_sheet *sheet) {
    *sheet = (cue_sheet){.file = tocsin_query_audio(query, tocsin_query_text(query, "file"))};
    const tocsin_context quiet = tocsin_context_quiet(NULL);
    if (!sheet->file)
        return false;
    if (tocsin_audio_file_open_in_bank(&quiet, query->bank, sheet->file->path, &sheet->audio) != TOCSIN_OK)
        return TOCSIN_REFUSE(query, "\"%s\" cannot be read", sheet->file->path);
    sheet->info = tocsin_audio_file_info(sheet->audio);
    sheet->in_wav = (tocsin_subject_path){TOCSIN_ELEMENT_FILE, sheet->file->path, ""};
    sheet->in_xml =
        (tocsin_subject_path){TOCSIN_ELEMENT_GROUP, tocsin_query_text(query, "name"), tocsin_query_text(query, "part")};
    sheet->choice = find_choice(query, sheet);
    sheet->wav = tocsin_editor_locate(query->editor, query->bank, sheet->in_wav, &query->failure).tag;
    if (sheet->choice)
        sheet->xml = tocsin_editor_locate(query->editor, query->bank, sheet->in_xml, &query->failure).tag;
    const bool is_pattern = sheet->choice && sheet->xml && strpbrk(sheet->choice->node->name, "*?{");
    sheet->can_add = sheet->wav || (sheet->xml && !is_pattern);
    if (is_pattern)
        tocsin_failure_set(&query->failure, TOCSIN_ERROR_UNSUPPORTED,
                           "it is not a WAV file, and needs a <file> of its own, with no wildcard, to hold cues");
    return true;
}

static bool is_written(const cue_sheet *sheet, uint32_t id) {
    for (uint32_t i = 0; sheet->choice && i < sheet->choice->cue_count; i++)
        if (sheet->choice->cues[i].id == id)
            return true;
    return false;
}

/* The edit by which a page added one of this sheet's cues: the one of that handle, or with NULL of that id. */
static const tocsin_edit *find_addition(const tocsin_query *query, const cue_sheet *sheet, const char *handle,
                                        uint32_t id) {
    for (size_t i = query->editor->edits.count; i--;) {
        const tocsin_edit *edit = &query->editor->edits.items[i];
        const tocsin_draft_tag *tag = edit->handle ? edit->spot.tag : NULL;
        if (tag && (tag->parent == sheet->wav || tag->parent == sheet->xml) &&
            (handle ? strcmp(edit->handle, handle) == 0 : tag->cue_id == id))
            return edit;
    }
    return NULL;
}

static void add_cue(const tocsin_query *query, const cue_sheet *sheet, const tocsin_cue *cue, bool is_in_xml) {
    cJSON *item = tocsin_json_append(cJSON_GetObjectItemCaseSensitive(query->reply, "cues"));
    const tocsin_edit *addition = find_addition(query, sheet, NULL, cue->id);
    if (addition)
        cJSON_AddStringToObject(item, "handle", addition->handle);
    cJSON_AddNumberToObject(item, "id", cue->id);
    cJSON_AddNumberToObject(item, "frame", (double)cue->frame);
    cJSON_AddNumberToObject(item, "length", (double)cue->length_frames);
    cJSON_AddStringToObject(item, "label", cue->label);
    cJSON_AddBoolToObject(item, "in_xml", is_in_xml);
}

bool tocsin_route_cues(tocsin_query *query) {
    cue_sheet sheet;
    if (!open_sheet(query, &sheet))
        return false;
    cJSON_AddStringToObject(query->reply, "read_only", sheet.can_add ? "" : query->failure.message);
    cJSON_AddArrayToObject(query->reply, "cues");
    for (uint32_t i = 0; sheet.choice && i < sheet.choice->cue_count; i++) {
        const tocsin_written_cue *written = &sheet.choice->cues[i];
        const tocsin_cue cue = {written->id, tocsin_file_time_frames(written->at, sheet.info->rate_hz, 0),
                                tocsin_file_time_frames(written->length, sheet.info->rate_hz, 0), written->label};
        add_cue(query, &sheet, &cue, true);
    }
    for (const tocsin_draft_tag *tag = sheet.wav ? sheet.wav->children : NULL; tag; tag = tag->next) {
        tocsin_cue cue;
        if (tocsin_draft_tag_cue(tag, &cue) && !is_written(&sheet, cue.id))
            add_cue(query, &sheet, &cue, false);
    }
    for (size_t i = 0; !sheet.wav && i < sheet.info->cue_count; i++)
        if (!is_written(&sheet, sheet.info->cues[i].id))
            add_cue(query, &sheet, &sheet.info->cues[i], false);
    tocsin_audio_file_close(sheet.audio);
    return true;
}

static const tocsin_draft_tag *find_cue(const tocsin_draft_tag *parent, uint32_t id) {
    const tocsin_draft_tag *found = NULL;
    for (const tocsin_draft_tag *tag = parent ? parent->children : NULL; tag; tag = tag->next)
        if (tag->element == TOCSIN_ELEMENT_CUE && tag->cue_id == id && tocsin_draft_tag_get(tag, "at"))
            found = tag;
    return found;
}

/* How many frames an attribute of a cue's tag means. 0 if it has none. */
static int64_t frames_of(const cue_sheet *sheet, const tocsin_draft_tag *tag, tocsin_key key) {
    const char *text = tocsin_draft_tag_get(tag, tocsin_keys[key].name);
    tocsin_value value;
    const bool is_read = text && tocsin_value_read(key, text, &value, &(tocsin_failure){0});
    return is_read ? tocsin_file_time_frames(value.time, sheet->info->rate_hz, 0) : 0;
}

/* A cue as it is now: from its tag, or else from an audio file that cannot be edited. False if there is none. */
static bool read_cue(const cue_sheet *sheet, const tocsin_draft_tag *tag, tocsin_cue *cue) {
    if (tag) {
        const char *label = tocsin_draft_tag_get(tag, "label");
        *cue = (tocsin_cue){cue->id, frames_of(sheet, tag, TOCSIN_KEY_CUE_AT),
                            frames_of(sheet, tag, TOCSIN_KEY_CUE_LENGTH), label ? label : ""};
        return true;
    }
    for (size_t i = 0; !sheet->wav && i < sheet->info->cue_count; i++) {
        if (sheet->info->cues[i].id == cue->id) {
            *cue = sheet->info->cues[i];
            return true;
        }
    }
    return false;
}

/* What the request leaves out stays as it is. A WAV file's region must end within it, so one that is moved stops there
 * and keeps its length. One that is written in the XML may reach past the end. */
static tocsin_cue wanted_cue(const tocsin_query *query, tocsin_cue old, int64_t frames, bool must_fit) {
    tocsin_cue cue = old;
    if (tocsin_query_has(query, "label"))
        cue.label = tocsin_query_text(query, "label");
    if (tocsin_query_has(query, "length"))
        cue.length_frames = (int64_t)tocsin_query_number(query, "length", 0, UINT32_MAX);
    const bool is_resized = cue.length_frames != old.length_frames;
    const int64_t last_frame = must_fit && !is_resized ? frames - cue.length_frames : frames;
    if (tocsin_query_has(query, "frame"))
        cue.frame = (int64_t)tocsin_query_number(query, "frame", 0, (double)TOCSIN_MAX(last_frame, old.frame));
    if (must_fit && is_resized)
        cue.length_frames = TOCSIN_CLAMP(frames - cue.frame, 0, cue.length_frames);
    return cue;
}

/* A cue that the page adds goes by its handle, since another program may take its id before or after. */
static uint32_t id_of(const tocsin_query *query, const cue_sheet *sheet, const char *handle) {
    const tocsin_edit *addition = handle ? find_addition(query, sheet, handle, 0) : NULL;
    if (addition)
        return addition->spot.tag->cue_id;
    tocsin_cue cue = {.id = (uint32_t)tocsin_query_number(query, "id", 0, UINT32_MAX)};
    while (handle && cue.id < UINT32_MAX &&
           (is_written(sheet, cue.id) || read_cue(sheet, find_cue(sheet->wav, cue.id), &cue)))
        cue.id++;
    return cue.id;
}

/* The cue as the page had it when the designer began to change it, or else `cue`. */
static tocsin_cue shown_cue(const tocsin_query *query, tocsin_cue cue) {
    const tocsin_query shown = {.given = cJSON_GetObjectItemCaseSensitive(query->given, "shown")};
    if (!shown.given)
        return cue;
    return (tocsin_cue){cue.id, (int64_t)tocsin_query_number(&shown, "frame", 0, 0x1p52),
                        (int64_t)tocsin_query_number(&shown, "length", 0, UINT32_MAX),
                        tocsin_query_text(&shown, "label")};
}

static const char *spell_frames(int64_t frames, char text[TOCSIN_NUMBER_BYTES]) {
    snprintf(text, TOCSIN_NUMBER_BYTES, "%lldf", (long long)frames);
    return text;
}

static bool edit_cue(tocsin_query *query, const cue_sheet *sheet) {
    const char *handle = tocsin_query_has(query, "handle") ? tocsin_query_text(query, "handle") : NULL;
    tocsin_cue old = {.id = id_of(query, sheet, handle), .label = ""};
    const bool removes = tocsin_query_flag(query, "remove"), is_in_xml = is_written(sheet, old.id);
    if (is_in_xml ? !sheet->xml : !sheet->can_add)
        return false;
    tocsin_edit_request request = {.subject = is_in_xml || !sheet->wav ? sheet->in_xml : sheet->in_wav,
                                   .count = 3,
                                   .names = {"at", "length", "label"},
                                   .handle = handle,
                                   .continues = tocsin_query_flag(query, "merge")};
    const tocsin_draft_tag *tag = find_cue(is_in_xml ? sheet->xml : sheet->wav, old.id);
    if (is_in_xml && !tag) {
        tag = find_cue(tocsin_draft_tag_definition(sheet->xml), old.id);
        request.subject.part = "";
    }
    /* Asked twice, it has nothing left to do, even if a cue of the XML hid another of that id in the audio file. */
    const bool exists = read_cue(sheet, tag, &old);
    if (removes && (!exists || (tocsin_query_flag(query, "in_xml") && !is_in_xml)))
        return true;
    if (removes && !tag)
        return TOCSIN_REFUSE(query, "that cue is in the audio file itself, and only a WAV file is ever written");
    /* One that another program has just removed comes back as the page had it. */
    const tocsin_cue shown = shown_cue(query, old);
    const tocsin_cue cue =
        wanted_cue(query, exists ? old : shown, sheet->info->frames, request.subject.kind == TOCSIN_ELEMENT_FILE);
    if (!tocsin_is_utf8(cue.label) || strlen(cue.label) >= TOCSIN_MAX_TEXT_BYTES)
        return TOCSIN_REFUSE(query, "a label must be UTF-8, and under %d bytes", TOCSIN_MAX_TEXT_BYTES);
    char part[TOCSIN_PART_BYTES], texts[4][TOCSIN_NUMBER_BYTES];
    snprintf(part, sizeof part, "%s%scue:%lu", request.subject.part, *request.subject.part ? "/" : "",
             (unsigned long)cue.id);
    const char *at = spell_frames(cue.frame, texts[0]), *length = spell_frames(cue.length_frames, texts[1]);
    if (shown.frame != old.frame && cue.frame != old.frame)
        request.shown[0] = spell_frames(shown.frame, texts[2]);
    if (shown.length_frames != old.length_frames && cue.length_frames != old.length_frames)
        request.shown[1] = shown.length_frames ? spell_frames(shown.length_frames, texts[3]) : "";
    if (strcmp(shown.label, old.label) != 0 && strcmp(cue.label, old.label) != 0)
        request.shown[2] = shown.label;
    request.subject.part = part;
    /* A time that means the same stays as it is spelt. */
    if (!removes) {
        request.values[0] = tag && cue.frame == old.frame ? tocsin_draft_tag_get(tag, "at") : at;
        request.values[1] = tag && cue.length_frames == old.length_frames ? tocsin_draft_tag_get(tag, "length")
                            : cue.length_frames                           ? length
                                                                          : NULL;
        request.values[2] = *cue.label ? cue.label : NULL;
    }
    return tocsin_editor_commit(query->studio, query->bank, &request, &query->failure);
}

bool tocsin_route_edit_cue(tocsin_query *query) {
    cue_sheet sheet;
    const bool is_done = open_sheet(query, &sheet) && edit_cue(query, &sheet);
    tocsin_audio_file_close(sheet.audio);
    return is_done && tocsin_route_changes(query);
}

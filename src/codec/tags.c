#include "codec/tags.h"

#include "base/text.h"
#include "codec/label.h"
#include "codec/riff.h"
#include "files/bytes.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_KEY_BYTES = 40,
};

#define MOST_FRAMES 1e15

/* A number, or a time as [hh:]mm:ss[.fff] whose first parts may be empty. Unset if it is neither. */
static tocsin_tag_time read_time(const char *text) {
    tocsin_tag_time time = {.unit = strchr(text, ':')   ? TOCSIN_TAG_SECONDS
                                    : strchr(text, '.') ? TOCSIN_TAG_DECIMAL
                                                        : TOCSIN_TAG_INTEGER};
    text += strspn(text, " \t:");
    do {
        double part = 0;
        text = tocsin_read_number(text + strspn(text, " \t"), &part);
        if (!text || part < 0)
            return (tocsin_tag_time){0};
        time.value = time.value * 60 + part;
    } while (*text == ':' && *++text);
    return text[strspn(text, " \t\r\n")] || time.value > MOST_FRAMES ? (tocsin_tag_time){0} : time;
}

static void read_loop(tocsin_tags *tags, const char *key, const char *value) {
    const char *word = key + strlen("LOOP");
    word += *word == '_' || *word == '-' || *word == ' ';
    const bool in_ms = tocsin_name_equals(word, "MS"), is_length = tocsin_name_equals(word, "LENGTH");
    const bool is_start = in_ms || tocsin_name_equals(word, "START") || tocsin_name_equals(word, "BEGIN") ||
                          tocsin_name_equals(word, "POINT");
    if (!is_start && !is_length && !tocsin_name_equals(word, "END"))
        return;
    tocsin_tag_time time = read_time(value);
    if (time.unit == TOCSIN_TAG_UNSET) {
        if (!tags->damage->result)
            tocsin_failure_set(tags->damage, TOCSIN_ERROR_DATA,
                               "its comment %s is neither frames nor a time such as 1:02.5, and is ignored", key);
        return;
    }
    if (in_ms && time.unit != TOCSIN_TAG_SECONDS)
        time = (tocsin_tag_time){TOCSIN_TAG_SECONDS, time.value / 1000};
    if (is_start) {
        tags->loop_start = time;
    } else {
        tags->loop_end = time;
        tags->loop_end_is_length = is_length;
    }
}

tocsin_chapter *tocsin_tags_chapter(tocsin_tags *tags, tocsin_chapter_source source, uint32_t id) {
    if (tags->chapters.count && source != tags->chapter_source)
        return NULL;
    tocsin_chapter *chapter = tocsin_map_get_id(&tags->chapters_by_id, id);
    if (chapter || tags->chapters.count == TOCSIN_MOST_CUES)
        return chapter;
    const tocsin_context *context = &tags->arena->context;
    chapter = tocsin_arena_allocate(tags->arena, 1, sizeof *chapter);
    if (!chapter || !TOCSIN_PUSH(context, tags->chapters, chapter) ||
        !tocsin_map_put_id(context, &tags->chapters_by_id, id, chapter)) {
        tags->arena->failed = true;
        return NULL;
    }
    tags->chapter_source = source;
    chapter->id = id;
    return chapter;
}

/* CHAPTER001 gives a time, and CHAPTER001NAME its label. */
static void read_chapter(tocsin_tags *tags, const char *number, const char *value) {
    const size_t digits = strspn(number, "0123456789");
    const bool is_name = tocsin_name_equals(number + digits, "NAME");
    if (digits < 1 || digits > 9 || (number[digits] && !is_name))
        return;
    const uint32_t id = (uint32_t)strtoul(number, NULL, 10);
    tocsin_chapter *chapter = tocsin_tags_chapter(tags, TOCSIN_CHAPTERS_OF_COMMENTS, id);
    if (chapter && is_name)
        chapter->label = tocsin_label_copy(tags->arena, value);
    else if (chapter)
        chapter->start = read_time(value);
}

static void read_key(tocsin_tags *tags, const char *key, const char *value) {
    if (tocsin_name_starts(key, "LOOP"))
        read_loop(tags, key, value);
    else if (tocsin_name_starts(key, "CHAPTER"))
        read_chapter(tags, key + strlen("CHAPTER"), value);
    else if (tocsin_name_equals(key, "WAVEFORMATEXTENSIBLE_CHANNEL_MASK"))
        tags->speaker_mask = (uint32_t)strtoul(value, NULL, 16);
}

/* Copies out the key of `KEY=value`, and returns the value; NULL if the text is not of that form. */
static const char *split(const char *text, char key[MOST_KEY_BYTES]) {
    const size_t length = strcspn(text, "=");
    if (!text[length] || length >= MOST_KEY_BYTES)
        return NULL;
    memcpy(key, text, length);
    key[length] = '\0';
    return text + length + 1;
}

void tocsin_tags_read(tocsin_tags *tags, const char *key, const char *value) {
    /* In an editor that has only fixed fields, people type LOOPPOINT=1234 as the comment. */
    const bool is_remark = !*key || tocsin_name_starts(key, "COMMENT") || tocsin_name_equals(key, "DESCRIPTION");
    char inner_key[MOST_KEY_BYTES];
    const char *inner_value = is_remark ? split(value, inner_key) : NULL;
    if (!inner_value)
        read_key(tags, key, value);
    else if (read_time(inner_value).unit != TOCSIN_TAG_UNSET)
        read_key(tags, inner_key, inner_value);
}

void tocsin_tags_read_comment(tocsin_tags *tags, const char *comment, size_t bytes) {
    char text[MOST_KEY_BYTES + TOCSIN_MOST_LABEL_BYTES], key[MOST_KEY_BYTES];
    bytes = TOCSIN_MIN(bytes, sizeof text - 1);
    memcpy(text, comment, bytes);
    text[bytes] = '\0';
    const char *value = split(text, key);
    if (!value)
        return;
    text[TOCSIN_MIN(bytes, (size_t)(value - text) + TOCSIN_MOST_LABEL_BYTES)] = '\0';
    tocsin_tags_read(tags, key, value);
}

/* A vendor's name, a count, and the comments. Each text follows its length. */
void tocsin_tags_read_comments(tocsin_tags *tags, const uint8_t *list, size_t bytes) {
    if (bytes < 8)
        return;
    uint64_t at = 8 + (uint64_t)tocsin_get_u32(list, false);
    for (uint32_t left = at <= bytes ? tocsin_get_u32(list + at - 4, false) : 0; left && at + 4 <= bytes; left--) {
        const uint32_t length = tocsin_get_u32(list + at, false);
        at += 4 + (uint64_t)length;
        if (at <= bytes)
            tocsin_tags_read_comment(tags, (const char *)list + at - length, length);
    }
}

static bool has_fraction(tocsin_tag_time time) {
    return time.unit == TOCSIN_TAG_DECIMAL && time.value != floor(time.value);
}

/* `partner` is the other end of the same loop. The file's length settles what a number leaves open: 44100.0 is frames
 * in a file of a minute, and the 2 of a loop from 0.5 to 2 is seconds. */
static int64_t frames_of(tocsin_tag_time time, tocsin_tag_time partner, const tocsin_audio_info *info) {
    const bool may_be_seconds = time.value <= 2 * (double)info->frames / info->rate_hz + 1;
    const bool is_seconds = time.unit == TOCSIN_TAG_SECONDS || has_fraction(time) ||
                            (time.unit == TOCSIN_TAG_DECIMAL && may_be_seconds) ||
                            (time.unit == TOCSIN_TAG_INTEGER && may_be_seconds && has_fraction(partner));
    return (int64_t)(fmin(is_seconds ? time.value * info->rate_hz : time.value, MOST_FRAMES) + 0.5);
}

static void apply_loop(const tocsin_tags *tags, tocsin_audio_info *info) {
    info->loop_start_frame = frames_of(tags->loop_start, tags->loop_end, info);
    const int64_t end = frames_of(tags->loop_end, tags->loop_start, info);
    info->loop_end_frame = end == 0 ? info->frames : tags->loop_end_is_length ? info->loop_start_frame + end : end;
}

static void apply_chapters(const tocsin_tags *tags, tocsin_audio_info *info) {
    tocsin_cue *cues = tocsin_arena_allocate(tags->arena, tags->chapters.count, sizeof *cues);
    for (size_t i = 0; cues && i < tags->chapters.count; i++) {
        const tocsin_chapter *chapter = tags->chapters.items[i];
        const int64_t start = frames_of(chapter->start, chapter->end, info);
        const int64_t end = frames_of(chapter->end, chapter->start, info);
        if (chapter->start.unit != TOCSIN_TAG_UNSET)
            cues[info->cue_count++] =
                (tocsin_cue){chapter->id, start, TOCSIN_MAX(end - start, 0), chapter->label ? chapter->label : ""};
    }
    info->cues = cues;
}

void tocsin_tags_apply(const tocsin_tags *tags, tocsin_audio_info *info) {
    if (!info->loop_end_frame && (tags->loop_start.unit || tags->loop_end.unit))
        apply_loop(tags, info);
    if (!info->cue_count && tags->chapters.count && !tags->ignores_chapters)
        apply_chapters(tags, info);
}

void tocsin_tags_free(tocsin_tags *tags) {
    TOCSIN_ARRAY_FREE(&tags->arena->context, tags->chapters);
    tocsin_map_free(&tags->arena->context, &tags->chapters_by_id);
}

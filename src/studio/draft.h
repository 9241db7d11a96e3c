/* A file that the studio may edit, as it was last read and with the unsaved edits laid over it.
 *
 * An XML file is a tree of tags that know their places in its bytes. A WAV file is dressed as one tag that holds a
 * <cue> for each of its cues, so that editing, undoing and saving are the same for both. */
#ifndef TOCSIN_STUDIO_DRAFT_H
#define TOCSIN_STUDIO_DRAFT_H

#include "bank/linked.h"

/* An element, by names that outlast a reload. `part` leads down from the definition, as in "layer:1/file:0/cue:7":
 * each step counts the elements of its own kind from 0, but a cue goes by its id. "" is the definition itself. */
typedef struct tocsin_subject_path {
    tocsin_element kind; /* TOCSIN_ELEMENT_FILE for a WAV file */
    const char *name, *part;
} tocsin_subject_path;

typedef struct tocsin_draft_attribute {
    struct tocsin_draft_attribute *next;
    const char *name;
    const char *saved, *value; /* NULL where it is absent */
} tocsin_draft_attribute;

typedef struct tocsin_draft_tag {
    struct tocsin_draft_tag *parent, *next, *children, *last_child;
    tocsin_element element; /* TOCSIN_ELEMENT_COUNT for one that Tocsin does not know */
    tocsin_span effect;     /* the name of an effect's type */
    tocsin_draft_attribute *attributes;
    uint32_t cue_id;
    uint32_t text_hash; /* tells one <file> from another */
    bool is_new;        /* it is not in the file, and goes there only with an edit */
    bool is_removed;    /* it is in the file, and saving takes it out */
    /* In bytes: the `<` of each of its two tags, and what follows each. An empty element has one tag. */
    size_t start, content_start, content_end, end;

    bool is_listed; /* in the draft's `edited` */
    struct tocsin_draft_tag *next_edited;
} tocsin_draft_tag;

typedef struct tocsin_draft {
    tocsin_arena arena;
    const char *name;      /* as a diagnostic has it */
    const char *host_path; /* and the first `root_length` bytes are the source's folder */
    size_t root_length;
    uint64_t identity;      /* of the file that the tags were read from */
    uint64_t disk_identity; /* of the file when it was last looked at, which differs while that is broken */
    tocsin_draft_tag *root; /* NULL if it is not our XML, or has never been whole */
    tocsin_failure flaw;    /* how the file on disk is broken, if it is */
    uint32_t flaw_line;     /* 0 for none in particular */
    bool is_loaded_broken;  /* the engine has no whole version of it */
    tocsin_map definitions[TOCSIN_ELEMENT_COUNT];
    tocsin_draft_tag *edited;

    /* Of XML. */
    char *text;
    size_t bytes;
    size_t unit_bytes, low_byte; /* 2 in UTF-16 */
    bool is_utf8;
} tocsin_draft;

typedef TOCSIN_ARRAY(char) tocsin_byte_array;

/* ---- draft.c ---- */

bool tocsin_element_find(const char *name, size_t length, tocsin_element *element);

/* What a step of a part counts: an element, or the effects of one type. */
typedef struct tocsin_part_kind {
    tocsin_element element;
    tocsin_span tag;
} tocsin_part_kind;

static inline tocsin_part_kind tocsin_draft_tag_kind(const tocsin_draft_tag *tag) {
    return (tocsin_part_kind){tag->element, tag->effect};
}

bool tocsin_part_kinds_match(tocsin_part_kind a, tocsin_part_kind b);
/* A child's number in its step of a part. */
uint32_t tocsin_node_place(const tocsin_node *parent, const tocsin_node *node);
/* Takes the first step off a part. False at its end, or at a mistake. */
bool tocsin_part_step(const char **part, tocsin_part_kind *kind, uint32_t *number);
/* The same element in a bank, or NULL. `parent` may be NULL. */
const tocsin_node *tocsin_node_find_part(const tocsin_node *definition, const char *part, const tocsin_node **parent);

/* Reads the file as it is now. A WAV file comes with its bank, and XML with NULL. It fails if the file is not in a
 * folder, or cannot be read; broken XML gives a draft with a `flaw`. */
tocsin_draft *tocsin_draft_open(const tocsin_file *file, const tocsin_bank *wav_bank, tocsin_failure *failure);
void tocsin_draft_close(tocsin_draft *draft);

/* NULL if there is none. A cue that it lacks is made as a new tag, and so is a definition from `built_in`. */
tocsin_draft_tag *tocsin_draft_find(tocsin_draft *draft, tocsin_subject_path subject, const tocsin_node *built_in);

/* With the edits. NULL if it is absent. */
const char *tocsin_draft_tag_get(const tocsin_draft_tag *tag, const char *name);
tocsin_draft_attribute *tocsin_draft_tag_find(const tocsin_draft_tag *tag, const char *name);
/* A NULL value removes it, and any other must outlast the edit. False with no memory. */
bool tocsin_draft_tag_set(tocsin_draft *draft, tocsin_draft_tag *tag, const char *name, const char *value);
/* Takes every edit off. */
void tocsin_draft_revert(tocsin_draft *draft);

bool tocsin_texts_differ(const char *a, const char *b);
bool tocsin_draft_tag_is_edited(const tocsin_draft_tag *tag);
bool tocsin_draft_is_edited(const tocsin_draft *draft);
/* The definition that holds it, or is it. */
const tocsin_draft_tag *tocsin_draft_tag_definition(const tocsin_draft_tag *tag);
/* Whether a definition, with its edits, says just what a built-in one does. */
bool tocsin_draft_tag_repeats(const tocsin_draft_tag *tag, const tocsin_node *built_in);

/* The cue of a tag of a WAV file. False if it has been removed. */
bool tocsin_draft_tag_cue(const tocsin_draft_tag *tag, tocsin_cue *cue);
/* Whether a WAV file's draft was read with just these cues. */
bool tocsin_draft_has_cues(const tocsin_draft *draft, const tocsin_audio_info *info);

/* ---- patch.c ---- */

/* Fills an empty array with the XML as edited, and every other byte as it was. False with no memory. */
bool tocsin_draft_patch(const tocsin_draft *draft, tocsin_byte_array *patched);
/* The same, with blanks in place of each definition but `kept` that has no edit, so that lines keep their numbers. */
bool tocsin_draft_excerpt(const tocsin_draft *draft, const tocsin_draft_tag *kept, tocsin_byte_array *patched);

#endif

/* Looking into a bank, for tools. Any thread. Texts last as long as the bank, unless a call says otherwise. */
#ifndef TOCSIN_BANK_H
#define TOCSIN_BANK_H

#include "tocsin/source.h"

TOCSIN_BEGIN_DECLS

typedef enum tocsin_definition_kind {
    TOCSIN_DEFINITION_GROUP, /* playlists too */
    TOCSIN_DEFINITION_CLASS,
    TOCSIN_DEFINITION_ACTOR,
    TOCSIN_DEFINITION_ANIMATION,
    TOCSIN_DEFINITION_BUS,
    TOCSIN_DEFINITION_CHANNEL,
    TOCSIN_DEFINITION_ROOM,
    TOCSIN_DEFINITION_PORTAL,
} tocsin_definition_kind;

/* The names of one kind, in the order in which they were first defined, the built-in ones first. NULL past the last. */
TOCSIN_API const char *tocsin_bank_name(const tocsin_bank *bank, tocsin_definition_kind kind, size_t index);

/* `present` is false for an optional file that no source has. */
typedef void tocsin_file_visitor(void *user, const char *path, bool present);

/* Visits the files that a group can pick, as they are written, and those of the groups that its layers play. With a
 * NULL `group` it visits every audio file of the sources, in name order; of a source that is one plain file, those that
 * it is or uses. */
TOCSIN_API tocsin_result tocsin_bank_list_files(const tocsin_context *context, const tocsin_bank *bank,
                                                const char *group, tocsin_file_visitor *visit, void *user);

/* Its texts last until the visitor returns. */
typedef struct tocsin_explanation {
    uint32_t depth;   /* 0 for the definition's own properties, 1 for its parts and theirs, and so on */
    uint32_t layer;   /* counted from 1; 0 outside any <layer> */
    const char *path; /* of the <file> that it is about, as written; or NULL */
    const char *name; /* NULL in the row that begins a part, such as a layer, a file or an effect */
    const char *value;
    /* What set it, such as "class" and "human". For a default, "default" and "", and then `file` is NULL. */
    const char *origin_kind, *origin_name;
    const char *file;
    uint32_t line, column; /* 0 where there are none, as in a built-in class */
} tocsin_explanation;

typedef void tocsin_explanation_visitor(void *user, const tocsin_explanation *row);

/* Visits every property of a group, or else of an audio file or a class of that name, and then what each of the group's
 * parts sets for itself, and what the mix does to its bus. Of any other definition it visits what is written. */
TOCSIN_API tocsin_result tocsin_bank_explain(const tocsin_context *context, const tocsin_bank *bank, const char *name,
                                             tocsin_explanation_visitor *visit, void *user);

/* Called as a long job goes on, with its own units. Wherever one is taken it may be NULL. */
typedef void tocsin_progress_visitor(void *user, size_t done, size_t total);

/* Reports what a load does not: audio files that do not open or that nothing uses, values that defeat one another, and
 * what a game's own format lets pass. TOCSIN_ERROR_DATA if any of it is an error. */
TOCSIN_API tocsin_result tocsin_bank_check(const tocsin_context *context, const tocsin_bank *bank,
                                           tocsin_progress_visitor *progress, void *user);

/* Decodes the files of a group, or with NULL of all, and warns of one that is damaged, that is clipped, that clicks at
 * its loop's seam, or that is far louder than those beside it. It passes over a file that does not open. In a bank with
 * no groups it looks for damage in every audio file. */
TOCSIN_API tocsin_result tocsin_bank_check_audio(const tocsin_context *context, const tocsin_bank *bank,
                                                 const char *group, tocsin_progress_visitor *progress, void *user);

/* Writes the definitions as audio_class.xml and audio_group.xml, with the audio, into a folder that is new or empty
 * and is not inside a source. What cannot be read or spelt is reported and left out, with TOCSIN_ERROR_DATA. */
TOCSIN_API tocsin_result tocsin_bank_convert(const tocsin_context *context, const tocsin_bank *bank, const char *folder,
                                             tocsin_progress_visitor *progress, void *user);

TOCSIN_END_DECLS

#endif

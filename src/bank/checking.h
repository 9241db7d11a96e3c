/* What the checks of a bank share. */
#ifndef TOCSIN_BANK_CHECKING_H
#define TOCSIN_BANK_CHECKING_H

#include "bank/inventory.h"
#include "tocsin/bank.h"

typedef struct tocsin_checking {
    const tocsin_context *context;
    const tocsin_bank *bank;
    tocsin_tally tally;
    tocsin_arena arena;
    tocsin_map files; /* by path, what the check has learnt of each */
    tocsin_map said;
    size_t done, total;
    tocsin_progress_visitor *progress;
    void *user;
    const struct tocsin_edited_cues *edited;
    size_t edited_count;
} tocsin_checking;

/* What the quick check learns of a file. All 0 for one that does not open. */
typedef struct tocsin_audio_extent {
    double rate_hz, frames;
    uint32_t channels;
} tocsin_audio_extent;

tocsin_checking tocsin_checking_begin(const tocsin_context *context, const tocsin_bank *bank,
                                      tocsin_progress_visitor *progress, void *user);
/* Frees the job, and gives its result. `granted` is false if memory ran out. */
tocsin_result tocsin_checking_end(tocsin_checking *job, bool granted);

/* A class's mistake is met again in each of its groups, and is said once. */
void tocsin_checking_say(tocsin_checking *job, tocsin_severity severity, tocsin_location where, const char *format, ...)
    TOCSIN_PRINTF(4);

/* Where a choice is written, or else its file, whose name then goes in `name`. */
tocsin_location tocsin_choice_place(const tocsin_choice *choice, char name[TOCSIN_MAX_TEXT_BYTES]);

/* Warns of curves, and of a `scatter`, that other properties defeat. The use must have a group. */
void tocsin_check_curves(tocsin_checking *job, const tocsin_use *use);

/* Where `key` is set for this use, or failing that `other`. */
tocsin_location tocsin_use_place(const tocsin_checking *job, const tocsin_use *use, tocsin_key key, tocsin_key other);

/* Warns of entries, exits and transitions that will not work, once each file's extent is known. False with no memory.
 */
bool tocsin_check_music(tocsin_checking *job);

/* Warns of the last source's audio that no definition uses. False with no memory. */
bool tocsin_check_unused(tocsin_checking *job);

/* Warns of each line that a `{language}` finds in some languages and not in another. False with no memory. */
bool tocsin_check_languages(tocsin_checking *job);

/* Warns of a `first` or a `max_wait` that can have no effect. */
void tocsin_check_triggers(tocsin_checking *job);

/* Warns of each cue that a file may be mixed in at, and that no audio has. False with no memory. */
bool tocsin_check_cues(tocsin_checking *job);

/* Warns of loops of levels, and of other parts of the mix that defeat one another. False with no memory. */
bool tocsin_check_mix(tocsin_checking *job);

/* Warns of a portal that joins nothing, and of a room with no way in. False with no memory. */
bool tocsin_check_rooms(tocsin_checking *job);

/* An audio file's cues as an editor has them, before they are saved. */
typedef struct tocsin_edited_cues {
    const char *name; /* of the file, as tocsin_file_describe gives it */
    const tocsin_cue *cues;
    size_t count;
} tocsin_edited_cues;

/* As tocsin_bank_check, but with these cues in place of their files' own. */
tocsin_result tocsin_bank_check_edited(const tocsin_context *context, const tocsin_bank *bank,
                                       const tocsin_edited_cues *edited, size_t edited_count);

#endif

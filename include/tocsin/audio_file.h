/* Audio files by themselves, with no engine. Any thread, but one at a time for each open file or writer. */
#ifndef TOCSIN_AUDIO_FILE_H
#define TOCSIN_AUDIO_FILE_H

#include "tocsin/source.h"

TOCSIN_BEGIN_DECLS

typedef struct tocsin_cue {
    uint32_t id;
    int64_t frame;
    int64_t length_frames; /* of a region; 0 for a point */
    const char *label;     /* "" for none */
} tocsin_cue;

typedef struct tocsin_audio_info {
    uint32_t rate_hz;
    uint32_t channels; /* with the silent ones that a speaker mask adds: 3.1 is read as 5.1 */
    int64_t frames;
    int64_t loop_start_frame, loop_end_frame; /* within the audio, the end exclusive; both 0 for no loop */
    const tocsin_cue *cues;                   /* in the file's order; one may lie past the end */
    size_t cue_count;
    uint32_t stored_channels; /* without them */
    uint32_t stored_mask;     /* a bit for each channel of a read that is one of those, unmixed; 0 if some are mixed */
    bool is_ambisonic;        /* the file says so. A read then gives its first order, as AmbiX: W, Y, Z and X */
} tocsin_audio_info;

typedef struct tocsin_audio_file tocsin_audio_file;

/* Opens a file of the host, of any format that Tocsin plays. A damaged one opens as far as it is good, with a warning.
 */
TOCSIN_API tocsin_result tocsin_audio_file_open(const tocsin_context *context, const char *path,
                                                tocsin_audio_file **file);
/* The same for a path as a definition would write it. The file may outlive the bank. */
TOCSIN_API tocsin_result tocsin_audio_file_open_in_bank(const tocsin_context *context, const tocsin_bank *bank,
                                                        const char *path, tocsin_audio_file **file);
TOCSIN_API void tocsin_audio_file_close(tocsin_audio_file *file);

/* Lives as long as the file. Labels are valid UTF-8. */
TOCSIN_API const tocsin_audio_info *tocsin_audio_file_info(const tocsin_audio_file *file);

/* How many samples a read gives for each frame: the info's `channels`, in WAV's order, or 2 if it has more than 8;
 * or 4 if it is ambisonic. */
TOCSIN_API uint32_t tocsin_audio_file_channels(const tocsin_audio_file *file);

/* Decodes from any frame into interleaved, finite samples. Returns the frames read, which are fewer than asked only at
 * the end of what is good. Damage that it finds is reported once, as a warning. */
TOCSIN_API size_t tocsin_audio_file_read(tocsin_audio_file *file, int64_t first_frame, float *samples, size_t frames);

/* To move or rename a cue, remove its id and add it again. */
typedef struct tocsin_cue_edit {
    const uint32_t *remove_ids;
    size_t remove_count;
    const tocsin_cue *add; /* each within the audio, and with an id that is then free */
    size_t add_count;
} tocsin_cue_edit;

/* Replaces a WAV file, atomically, by one with other cues and every other chunk as it was. On failure nothing changes.
 * Edits of one file by several threads or programs take turns, and each waits for a minute at most. */
TOCSIN_API tocsin_result tocsin_wav_edit_cues(const tocsin_context *context, const char *path,
                                              const tocsin_cue_edit *edit);

/* Fills `edit`, which is empty, from the file as it is now. What it points to must last until tocsin_wav_plan_cues
 * returns, so not into `info`. Any result but TOCSIN_OK leaves the file alone, and is passed on unreported. */
typedef tocsin_result (*tocsin_cue_planner)(void *user, const tocsin_audio_info *info, tocsin_cue_edit *edit);

/* The same for an edit that depends on the cues that are there, as one that takes the next free id does: no other edit
 * comes between the planning and the writing. */
TOCSIN_API tocsin_result tocsin_wav_plan_cues(const tocsin_context *context, const char *path, tocsin_cue_planner plan,
                                              void *user);

/* Whether two paths of the host lead to one existing file or folder, as when an output would overwrite an input. */
TOCSIN_API bool tocsin_same_file(const char *path, const char *other_path);

typedef struct tocsin_wav_writer tocsin_wav_writer;

/* Begins a WAV file of 32-bit floats, which becomes RF64 past 4 GB. The same samples always give the same bytes. A
 * device or a pipe is written directly. */
TOCSIN_API tocsin_result tocsin_wav_create(const tocsin_context *context, const char *path, uint32_t rate_hz,
                                           uint32_t channels, tocsin_wav_writer **writer);
TOCSIN_API tocsin_result tocsin_wav_write(tocsin_wav_writer *writer, const float *samples, size_t frames);
/* Frees the writer. Only now, and only with `keep` and no failed write, is the file at `path` replaced. */
TOCSIN_API tocsin_result tocsin_wav_close(tocsin_wav_writer *writer, bool keep);

TOCSIN_END_DECLS

#endif

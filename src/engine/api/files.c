/* The calls of tocsin/files.h. */
#include "tocsin/files.h"

#include "bank/length.h"
#include "base/random.h"
#include "base/sized.h"
#include "codec/pcm.h"
#include "engine/api/headers.h"
#include "engine/api/load.h"
#include "engine/api/lock.h"
#include "files/loose.h"

#include <string.h>

tocsin_sound_desc tocsin_sound_defaults(void) {
    return (tocsin_sound_desc){.struct_bytes = sizeof(tocsin_sound_desc), .rate_hz = 48000, .channels = 1};
}

/* ---- Adding and removing ---- */

static bool copy_path(const char *name, char path[TOCSIN_MAX_TEXT_BYTES]) {
    const size_t bytes = name ? strlen(name) + 1 : 0;
    return bytes > 1 && bytes <= TOCSIN_MAX_TEXT_BYTES && tocsin_mount_tidy_path(memcpy(path, name, bytes));
}

static tocsin_result check_sound(const tocsin_context *context, const char *name, const tocsin_sound_desc *desc) {
    const tocsin_location where = TOCSIN_IN_FILE(name);
    if ((unsigned)desc->format > TOCSIN_DATA_FLOAT)
        return tocsin_fail(context, TOCSIN_ERROR_ARGUMENT, where, "there is no such format of samples");
    if (!desc->data || !desc->bytes)
        return tocsin_fail(context, TOCSIN_ERROR_ARGUMENT, where, "a sound needs `data` and `bytes`");
    if (desc->bytes > TOCSIN_MOST_LOOSE_BYTES)
        return tocsin_fail(context, TOCSIN_ERROR_LIMIT, where, "an added sound is 1 GB at most");
    if (desc->format == TOCSIN_DATA_ENCODED)
        return TOCSIN_OK;
    if (tocsin_check_number(context, "a sound's rate", desc->rate_hz, TOCSIN_LEAST_PCM_HZ, TOCSIN_MOST_PCM_HZ) ||
        tocsin_check_number(context, "a sound's channel count", desc->channels, 1, TOCSIN_MAX_FILE_CHANNELS))
        return TOCSIN_ERROR_ARGUMENT;
    const size_t frame_bytes = tocsin_pcm_sample_bytes(desc->format) * desc->channels;
    if (desc->bytes % frame_bytes)
        return tocsin_fail(context, TOCSIN_ERROR_ARGUMENT, where,
                           "%zu bytes are no whole number of frames of %zu bytes", desc->bytes, frame_bytes);
    return TOCSIN_OK;
}

static tocsin_result read_sound(const tocsin_context *context, const char *name, const tocsin_sound_desc *desc,
                                char path[TOCSIN_MAX_TEXT_BYTES], tocsin_sound_desc *given) {
    if (TOCSIN_READ_DESC(context, desc, given, tocsin_sound_defaults))
        return TOCSIN_ERROR_ARGUMENT;
    if (!copy_path(name, path))
        return tocsin_fail(context, TOCSIN_ERROR_ARGUMENT, TOCSIN_NOWHERE,
                           "\"%s\" cannot be a sound's name, which is a relative path of under %d bytes with no part "
                           "that begins with a dot",
                           name ? name : "", TOCSIN_MAX_TEXT_BYTES);
    return check_sound(context, path, given);
}

static void note_change(tocsin_engine *engine, const char *path) {
    tocsin_holds_note_change(&engine->holds, engine->additions.bearing == TOCSIN_BEARS_ON_NOTHING ? path : NULL);
    /* A recording does not show when a question was asked, so in an exact engine no change may wait for one. */
    if (engine->outbox.exactness)
        tocsin_take_added(engine);
}

static tocsin_result put_sound(tocsin_engine *engine, const tocsin_file *file, const tocsin_sound_desc *desc) {
    if (!file)
        return tocsin_fail_memory(engine->context);
    if (!tocsin_additions_put(engine->context, &engine->additions, engine->bank, file, !engine->outbox.exactness)) {
        tocsin_loose_abandon(file);
        return tocsin_fail_memory(engine->context);
    }
    TOCSIN_NOTE(engine, add_sound, file->path, desc);
    note_change(engine, file->path);
    tocsin_mount_release(file->mount);
    return TOCSIN_OK;
}

tocsin_result tocsin_add_sound(tocsin_engine *engine, const char *name, const tocsin_sound_desc *desc) {
    char path[TOCSIN_MAX_TEXT_BYTES];
    tocsin_sound_desc given;
    tocsin_lock(engine);
    const tocsin_result result = tocsin_unlock_with(engine, read_sound(engine->context, name, desc, path, &given));
    if (result != TOCSIN_OK)
        return result;
    /* The copy may be large, so it is made without the lock. */
    const uint64_t identity = tocsin_hash_pair((uintptr_t)engine, TOCSIN_ADD(&engine->added_count, 1));
    const tocsin_file *file = tocsin_sound_file_create(engine->context, path, identity, &given);
    tocsin_lock(engine);
    return tocsin_unlock_with(engine, put_sound(engine, file, &given));
}

static tocsin_result remove_sound(tocsin_engine *engine, const char *name) {
    char path[TOCSIN_MAX_TEXT_BYTES];
    const tocsin_added *added = tocsin_additions_get(&engine->additions, engine->bank);
    const tocsin_file *file = copy_path(name, path) ? tocsin_added_find(added, path) : NULL;
    if (!file)
        return tocsin_fail(engine->context, TOCSIN_ERROR_NOT_FOUND, TOCSIN_NOWHERE, "no sound \"%s\" has been added",
                           name ? name : "");
    if (!tocsin_additions_remove(engine->context, &engine->additions, engine->bank, file))
        return tocsin_fail_memory(engine->context);
    TOCSIN_NOTE(engine, remove_sound, path);
    note_change(engine, path);
    return TOCSIN_OK;
}

tocsin_result tocsin_remove_sound(tocsin_engine *engine, const char *name) {
    tocsin_lock(engine);
    return tocsin_unlock_with(engine, remove_sound(engine, name));
}

/* ---- Questions ---- */

bool tocsin_has_sound(const tocsin_engine *engine, const char *name) {
    if (!name)
        return false;
    tocsin_lock(engine);
    /* A game that asks before each add must not pay for a link each time. An added sound makes or unmakes no group. */
    const tocsin_added *added = tocsin_additions_get(&engine->additions, engine->bank);
    return tocsin_unlock_with_answer(engine, tocsin_bank_find_group(engine->bank, name) ||
                                                 tocsin_bank_find_file_with(engine->bank, added, name));
}

static bool read_header(const void *engine, const tocsin_file *file, tocsin_header *header) {
    return tocsin_find_header(engine, file, header) == TOCSIN_OK;
}

bool tocsin_get_length(const tocsin_engine *engine, const char *name, tocsin_length *length) {
    tocsin_bank *bank = tocsin_borrow_bank(engine);
    const bool is_known =
        tocsin_bank_length(bank, name ? name : "", (tocsin_header_reader){read_header, engine}, length);
    tocsin_return_bank(engine, bank);
    return is_known;
}

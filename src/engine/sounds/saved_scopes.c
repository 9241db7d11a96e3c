#include "engine/sounds/saved_scopes.h"

#include "engine/sounds/records.h"
#include "engine/sounds/scopes.h"
#include "engine/space/saved.h"

enum {
    MOST_CHOICES = 1 << 24
};

void tocsin_picker_transfer(tocsin_archive *archive, tocsin_picker *picker) {
    tocsin_picker unused = {0};
    const bool takes = picker && tocsin_archive_applies(archive);
    picker = picker ? picker : &unused;
    tocsin_archive_u32(archive, &picker->last, MOST_CHOICES);
    const uint32_t count = (uint32_t)tocsin_archive_whole(archive, picker->choice_count, MOST_CHOICES);
    if (takes) {
        tocsin_free(archive->context, picker->played);
        picker->played = count ? tocsin_allocate(archive->context, count, sizeof *picker->played) : NULL;
        picker->choice_count = tocsin_archive_note_memory(archive, picker->played || !count) ? count : 0;
    }
    for (uint32_t i = 0; i < count && !archive->is_damaged; i++) {
        bool played = false;
        tocsin_archive_bool(archive, picker->played ? &picker->played[i] : &played);
    }
}

/* In these, `scope` is NULL unless it is being written, or has been made. */

static void transfer_refusals(tocsin_archive *archive, tocsin_scope *scope) {
    const size_t count = (size_t)tocsin_archive_whole(archive, scope ? scope->refused_frames.count : 0, UINT32_MAX);
    for (size_t i = 0; i < count && !archive->is_damaged; i++) {
        int64_t frame = scope && tocsin_archive_is_writing(archive) ? scope->refused_frames.items[i] : 0;
        tocsin_archive_moment(archive, &frame);
        if (scope && tocsin_archive_applies(archive))
            tocsin_archive_note_memory(archive, TOCSIN_PUSH(archive->context, scope->refused_frames, frame));
    }
}

static void transfer_slot(tocsin_sounds_pass *pass, tocsin_scope *scope, size_t number, size_t kind) {
    number = (size_t)tocsin_archive_whole(pass->archive, number, UINT32_MAX);
    kind = (size_t)tocsin_archive_whole(pass->archive, kind, TOCSIN_LIMIT_KINDS - 1);
    const tocsin_instance *instance = number - 1 < pass->instances.count ? pass->instances.items[number - 1] : NULL;
    if (scope && instance && instance->extra && !instance->extra->slots[kind].scope &&
        instance->extra->sound->phase > TOCSIN_SOUND_QUEUED)
        tocsin_scope_take_slot(scope, instance->extra, (tocsin_limit_kind)kind);
}

static void transfer_slots(tocsin_sounds_pass *pass, tocsin_scope *scope) {
    tocsin_archive *archive = pass->archive;
    if (scope && tocsin_archive_is_writing(archive))
        TOCSIN_EACH (const tocsin_limit_slot, slot, link, &scope->slots) {
            const void *number = tocsin_map_get_id(&pass->instance_numbers, (uintptr_t)slot->owner->instance);
            if (number && tocsin_archive_flag(archive, true))
                transfer_slot(pass, scope, (uintptr_t)number, (size_t)(slot - slot->owner->slots));
        }
    while (tocsin_archive_flag(archive, false))
        transfer_slot(pass, scope, 0, 0);
}

static void transfer_queue(tocsin_sounds_pass *pass, tocsin_scope *scope) {
    tocsin_archive *archive = pass->archive;
    if (scope && tocsin_archive_is_writing(archive))
        TOCSIN_EACH (const tocsin_sound_extra, extra, in_queue, &scope->queue)
            if (tocsin_archive_flag(archive, true))
                tocsin_sounds_transfer_handle(pass, extra->sound);
    while (tocsin_archive_flag(archive, false)) {
        tocsin_sound_state *sound = tocsin_sounds_transfer_handle(pass, NULL);
        /* A scope at an emitter must not go while a sound still waits there. */
        if (!scope || !sound || !sound->extra || sound->phase != TOCSIN_SOUND_MADE ||
            (scope->emitter && scope->emitter != sound->group.emitter))
            continue;
        tocsin_scope_join_queue(pass->sounds, scope, sound->extra);
        tocsin_sound_set_phase(sound, TOCSIN_SOUND_QUEUED);
    }
}

static void transfer_scope(tocsin_sounds_pass *pass, tocsin_scope *scope) {
    tocsin_archive *archive = pass->archive;
    uint64_t hash = scope ? scope->node.hash : 0;
    tocsin_archive_u64(archive, &hash);
    const tocsin_emitter_state *emitter =
        tocsin_space_transfer_emitter(archive, pass->sounds->space, scope ? scope->emitter : NULL);
    if (tocsin_archive_applies(archive))
        tocsin_archive_note_memory(archive, (scope = tocsin_scope_get_by_hash(pass->sounds, hash, emitter)) != NULL);
    tocsin_scope unused = {0}, *values = scope ? scope : &unused;
    tocsin_archive_frame(archive, &values->played_frame, 0);
    tocsin_archive_frame(archive, &values->due_frame, 0);
    tocsin_archive_frames(archive, &values->usual_frames);
    tocsin_picker_transfer(archive, scope ? &scope->picker : NULL);
    transfer_refusals(archive, scope);
    transfer_slots(pass, scope);
    transfer_queue(pass, scope);
}

static bool holds_nothing(const tocsin_scope *scope) {
    return !scope->slot_count && !scope->played_frame && !scope->due_frame && !scope->picker.last &&
           !scope->refused_frames.count && !scope->usual_frames;
}

/* Those with queues come first, to keep the order in which the queues are served. */
static void write_scopes(tocsin_sounds_pass *pass) {
    const tocsin_sounds *sounds = pass->sounds;
    TOCSIN_EACH (tocsin_scope, scope, among_queues, &sounds->queues)
        if (tocsin_archive_flag(pass->archive, true))
            transfer_scope(pass, scope);
    for (size_t i = 0; i < sounds->scopes.buckets.count; i++)
        for (tocsin_index_node *node = sounds->scopes.buckets.items[i]; node; node = node->next) {
            tocsin_scope *scope = (tocsin_scope *)node;
            if (tocsin_list_is_empty(&scope->among_queues) && !holds_nothing(scope) &&
                tocsin_archive_flag(pass->archive, true))
                transfer_scope(pass, scope);
        }
}

void tocsin_scopes_transfer(tocsin_sounds_pass *pass) {
    if (tocsin_archive_is_writing(pass->archive))
        write_scopes(pass);
    while (tocsin_archive_flag(pass->archive, false))
        transfer_scope(pass, NULL);
}

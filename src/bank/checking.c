#include "bank/checking.h"

tocsin_checking tocsin_checking_begin(const tocsin_context *context, const tocsin_bank *bank,
                                      tocsin_progress_visitor *progress, void *user) {
    return (tocsin_checking){.context = context,
                             .bank = bank,
                             .arena.context = tocsin_context_copy(context),
                             .progress = progress,
                             .user = user};
}

tocsin_result tocsin_checking_end(tocsin_checking *job, bool granted) {
    granted = granted && !job->arena.failed;
    tocsin_map_free(job->context, &job->files);
    tocsin_map_free(job->context, &job->said);
    tocsin_arena_free(&job->arena);
    return !granted ? tocsin_fail_memory(job->context) : job->tally.errors ? TOCSIN_ERROR_DATA : TOCSIN_OK;
}

tocsin_location tocsin_choice_place(const tocsin_choice *choice, char name[TOCSIN_MAX_TEXT_BYTES]) {
    return choice->node ? choice->node->where
                        : TOCSIN_IN_FILE(tocsin_file_describe(choice->file, name, TOCSIN_MAX_TEXT_BYTES));
}

void tocsin_checking_say(tocsin_checking *job, tocsin_severity severity, tocsin_location where, const char *format,
                         ...) {
    TOCSIN_FORMAT_MESSAGE(message, format);
    const uint64_t id = tocsin_problem_id(where, message);
    if (tocsin_map_get_id(&job->said, id))
        return;
    job->arena.failed |= !tocsin_map_put_id(job->context, &job->said, id, job);
    tocsin_tally_report(&job->tally, job->context, severity, where, message);
}

tocsin_location tocsin_use_place(const tocsin_checking *job, const tocsin_use *use, tocsin_key key, tocsin_key other) {
    const tocsin_node *layer = use->layer->node, *file = use->choice->node;
    const tocsin_setting *setting = tocsin_bank_origin(job->bank, use->group, layer, file, key, NULL);
    setting = setting ? setting : tocsin_bank_origin(job->bank, use->group, layer, file, other, NULL);
    return setting ? setting->where : file->where;
}

#include "codec/audio_file.h"

#include "bank/bank.h"

tocsin_result tocsin_audio_file_open_in_bank(const tocsin_context *context, const tocsin_bank *bank, const char *path,
                                             tocsin_audio_file **file) {
    if (file)
        *file = NULL;
    if (!bank || !path || !file)
        return tocsin_fail(context, TOCSIN_ERROR_ARGUMENT, TOCSIN_NOWHERE,
                           "tocsin_audio_file_open_in_bank was given NULL");
    const tocsin_file *found = tocsin_bank_find_file(bank, path);
    return found ? tocsin_audio_file_open_mounted(context, found, file)
                 : tocsin_fail(context, TOCSIN_ERROR_NOT_FOUND, TOCSIN_NOWHERE, "no source has a file \"%s\"", path);
}

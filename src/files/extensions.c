#include "files/extensions.h"

#include "base/memory.h"
#include "base/text.h"

#include <string.h>

static const char *const extensions[] = {".wav",  ".ogg",  ".mp3",  ".flac", ".opus", ".aif", ".aiff",
                                         ".aifc", ".wave", ".rf64", ".bwf",  ".oga",  ".mp2"};

const char *tocsin_audio_extension_at(size_t index) {
    return index < TOCSIN_COUNT(extensions) ? extensions[index] : NULL;
}

bool tocsin_is_audio_path(const char *path) {
    const char *dot = strrchr(path, '.');
    for (size_t i = 0; dot && i < TOCSIN_COUNT(extensions); i++)
        if (tocsin_name_ends(dot, extensions[i]))
            return true;
    return false;
}

size_t tocsin_audio_stem_length(const char *path) {
    return tocsin_is_audio_path(path) ? (size_t)(strrchr(path, '.') - path) : strlen(path);
}

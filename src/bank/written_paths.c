#include "bank/written_paths.h"

#include <string.h>

bool tocsin_path_next_key(const char *text, tocsin_span *key) {
    for (; (text = strchr(text, '{')); text++) {
        *key = (tocsin_span){text + 1, strcspn(text + 1, "{}/\\*?=! ,")};
        if (key->length && key->text[key->length] == '}')
            return true;
    }
    return false;
}

bool tocsin_path_has_keys(const char *text) {
    for (tocsin_span key; tocsin_path_next_key(text, &key); text = key.text)
        if (key.length != 1 || *key.text != 'n')
            return true;
    return false;
}

const tocsin_path_run *tocsin_path_find_run(const tocsin_written_path *path, uint64_t values,
                                            const tocsin_languages *languages) {
    for (uint32_t i = 0; i < (path->has_language ? languages->count : 1); i++) {
        const uint64_t language = path->has_language ? languages->items[i] : 0;
        for (uint32_t low = 0, high = path->run_count; low < high;) {
            const uint32_t middle = low + (high - low) / 2;
            const tocsin_path_run *run = &path->runs[middle];
            if (run->values == values && run->language == language)
                return run;
            if (run->values != values ? run->values < values : run->language < language)
                low = middle + 1;
            else
                high = middle;
        }
    }
    return NULL;
}

const tocsin_written_path *tocsin_layer_path_of(const tocsin_layer *layer, uint32_t choice_index) {
    uint32_t low = 0;
    for (uint32_t high = layer->path_count; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        if (layer->paths[middle].first + layer->paths[middle].count <= choice_index)
            low = middle + 1;
        else
            high = middle;
    }
    return low < layer->path_count ? &layer->paths[low] : NULL;
}

bool tocsin_choice_is_spoken(const tocsin_layer *layer, uint32_t choice_index, const tocsin_languages *languages) {
    const tocsin_written_path *path = tocsin_layer_path_of(layer, choice_index);
    if (!path || !path->has_language)
        return true;
    const tocsin_path_run *run = tocsin_path_find_run(path, path->values[choice_index - path->first], languages);
    return run && choice_index - run->first < run->count;
}

#include "engine/api/headers.h"

#include "engine/api/lock.h"

tocsin_result tocsin_find_header(const tocsin_engine *engine, const tocsin_file *file, tocsin_header *header) {
    tocsin_cache *cache = (tocsin_cache *)&engine->assets.cache;
    tocsin_lock(engine);
    tocsin_cached_file *cached = tocsin_cache_find_file(cache, file);
    *header = cached ? cached->header : (tocsin_header){0};
    tocsin_unlock(engine);
    if (header->rate_hz)
        return TOCSIN_OK;
    tocsin_failure failure = {0};
    const tocsin_result result = tocsin_header_read(engine->context, file, header, &failure);
    tocsin_lock(engine);
    cached = tocsin_cache_find_file(cache, file);
    if (!cached || result == TOCSIN_ERROR_MEMORY)
        return tocsin_unlock_with(engine, tocsin_fail_memory(engine->context));
    char path[1024];
    if (!cached->header.rate_hz)
        cached->header = *header;
    if (result == TOCSIN_ERROR_IO || (result != TOCSIN_OK && tocsin_cache_note_fault(cached, TOCSIN_SEVERITY_ERROR)))
        tocsin_fail(engine->context, result, TOCSIN_IN_FILE(tocsin_file_describe(file, path, sizeof path)), "%s",
                    failure.message);
    return tocsin_unlock_with(engine, result);
}

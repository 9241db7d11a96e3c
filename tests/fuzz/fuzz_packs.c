/* The sounds that lie beside a recording: its first part as an added sound, and its second as a source. */
#include "fuzz/harness.h"

#include "scene/pack.h"

static bool add_first_part(tocsin_engine *engine, const tocsin_pack *pack) {
    const tocsin_memory_file *file = tocsin_pack_first(pack, 1);
    if (!file)
        return false;
    tocsin_sound_desc desc = tocsin_sound_defaults();
    desc.data = file->data;
    desc.bytes = file->bytes;
    desc.format = TOCSIN_DATA_U8;
    return explained(tocsin_add_sound(engine, file->path, &desc));
}

bool fuzz(const uint8_t *data, size_t bytes) {
    char *text = tocsin_allocate(&fuzz_context, bytes + 1, 1);
    REQUIRE(text);
    tocsin_pack *pack = NULL;
    tocsin_failure failure = {0};
    if (tocsin_pack_read(&fuzz_context, bytes ? memcpy(text, data, bytes) : text, bytes, &pack, &failure) !=
        TOCSIN_OK) {
        REQUIRE(*failure.message);
        return false;
    }
    bool used = true;
    for (int is_listed = 0; is_listed < 2; is_listed++) {
        tocsin_engine *engine = fuzz_engine();
        tocsin_file_callbacks callbacks;
        REQUIRE(tocsin_pack_callbacks(pack, 2, is_listed, &callbacks));
        used &= add_first_part(engine, pack);
        used &= fuzz_source(engine, (tocsin_source_desc){"game", .callbacks = &callbacks});
        tocsin_destroy(engine);
    }
    tocsin_pack_release(pack);
    return used;
}

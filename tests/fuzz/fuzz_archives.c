/* A zip, a DRS or a dat, told by its first bytes. A dat comes inflated, so that a mutation reaches its records. */
#include "fuzz/harness.h"

#define ZLIB_CONST
#include <zlib.h>

static tocsin_memory_file store_dat(const uint8_t *data, size_t bytes) {
    z_stream zlib = {.next_in = data, .avail_in = (uInt)bytes};
    REQUIRE(deflateInit2(&zlib, Z_NO_COMPRESSION, Z_DEFLATED, -MAX_WBITS, 8, Z_DEFAULT_STRATEGY) == Z_OK);
    zlib.avail_out = (uInt)deflateBound(&zlib, bytes);
    uint8_t *packed = zlib.next_out = malloc(zlib.avail_out);
    REQUIRE(deflate(&zlib, Z_FINISH) == Z_STREAM_END);
    deflateEnd(&zlib);
    return (tocsin_memory_file){"Data/empires2_x1_p1.dat", packed, zlib.total_out};
}

bool fuzz(const uint8_t *data, size_t bytes) {
    tocsin_memory_file file = {"Data/sounds.drs", data, bytes};
    if (bytes >= 2 && memcmp(data, "PK", 2) == 0)
        file.path = "pak0.pk3";
    else if (bytes >= 3 && memcmp(data, "VER", 3) == 0)
        file = store_dat(data, bytes);
    else if (bytes >= 3 && memcmp(data, "A b", 3) != 0)
        file.path = "Data/empires2.dat";
    tocsin_engine *engine = fuzz_engine();
    const bool used = fuzz_source(engine, (tocsin_source_desc){"game", &file, .file_count = 1});
    tocsin_play(engine, "5300.wav", NULL);
    tocsin_update(engine);
    fuzz_render(engine, 100);
    tocsin_destroy(engine);
    if (file.data != data)
        free((void *)file.data);
    return used;
}

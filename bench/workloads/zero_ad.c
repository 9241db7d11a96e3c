/* Opening 0 A.D.'s public.zip, which TOCSIN_0AD names, against libzip and expat with nothing to do. */
#include "bench.h"
#include "tocsin/bank.h"

#define WORK "open 0 A.D."

#ifdef BENCH_HAVE_ZIP_AND_EXPAT

#include <expat.h>
#include <stdlib.h>
#include <string.h>
#include <zip.h>

enum {
    LEAST_GROUPS = 300,
    CHUNK_BYTES = 64 << 10
};

static double tocsin_round(void *path) {
    tocsin_bank *bank = NULL;
    const double start_ns = bench_now_ns();
    BENCH_OK(tocsin_bank_load(NULL, NULL, &(tocsin_source_desc){.path = path}, &bank));
    BENCH_REQUIRE(tocsin_bank_name(bank, TOCSIN_DEFINITION_GROUP, LEAST_GROUPS), "%s is not the whole game",
                  (const char *)path);
    tocsin_bank_release(bank);
    return bench_now_ns() - start_ns;
}

static bool holds_definitions(const char *name) {
    static const char *const folders[] = {"audio/", "simulation/templates/", "art/actors/", "art/variants/"};
    const char *extension = strrchr(name, '.');
    for (size_t i = 0; extension && strcmp(extension, ".xml") == 0 && i < BENCH_COUNT(folders); i++)
        if (strncmp(name, folders[i], strlen(folders[i])) == 0)
            return true;
    return false;
}

static void parse_entry(zip_t *zip, zip_uint64_t index, XML_Parser parser) {
    zip_file_t *file = zip_fopen_index(zip, index, 0);
    BENCH_REQUIRE(file && XML_ParserReset(parser, NULL), "cannot open an entry");
    for (bool last = false; !last;) {
        const zip_int64_t bytes = zip_fread(file, XML_GetBuffer(parser, CHUNK_BYTES), CHUNK_BYTES);
        last = bytes < CHUNK_BYTES;
        BENCH_REQUIRE(bytes >= 0 && XML_ParseBuffer(parser, (int)bytes, last) == XML_STATUS_OK,
                      "cannot parse an entry");
    }
    zip_fclose(file);
}

static double bare_round(void *path) {
    const double start_ns = bench_now_ns();
    zip_t *zip = zip_open(path, ZIP_RDONLY, NULL);
    XML_Parser parser = XML_ParserCreate(NULL);
    BENCH_REQUIRE(zip && parser, "cannot open %s", (const char *)path);
    const zip_uint64_t count = (zip_uint64_t)zip_get_num_entries(zip, 0);
    for (zip_uint64_t i = 0; i < count; i++)
        if (holds_definitions(zip_get_name(zip, i, 0)))
            parse_entry(zip, i, parser);
    XML_ParserFree(parser);
    zip_discard(zip);
    return bench_now_ns() - start_ns;
}

static void open_game(void) {
    char *path = getenv("TOCSIN_0AD");
    if (!path) {
        bench_skip(WORK, "set TOCSIN_0AD to the public.zip of Debian's 0ad-data");
        return;
    }
    bench_side sides[] = {{.round = tocsin_round, .state = path}, {.round = bare_round, .state = path}};
    bench_race(sides, BENCH_COUNT(sides));
    bench_within(WORK, "ms", sides[0].best_ns / 1e6, "libzip and expat", sides[1].best_ns / 1e6, 1.5);
}

#else

static void open_game(void) {
    bench_skip(WORK, "this build lacks libzip or expat");
}

#endif

const bench_workload bench_zero_ad[] = {
    {"0ad", "opening the whole of 0 A.D.", open_game},
    {0},
};

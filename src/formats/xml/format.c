/* Finds the files of a source that may be our XML. */
#include "bank/source.h"
#include "base/text.h"
#include "codec/decoder.h"
#include "formats/readers.h"
#include "formats/xml/read.h"

static void read_all(tocsin_source *source) {
    const tocsin_file *only = tocsin_source_only(source);
    if (only && (source->root.children || source->tally.errors || tocsin_is_audio_path(only->path)))
        return;
    size_t count = 1;
    const tocsin_file *const *files = only ? &only : tocsin_source_list(source, TOCSIN_THIS_SOURCE, "", ".xml", &count);
    uint64_t bytes_read = 0;
    tocsin_xml_parser parser = {0};
    for (size_t i = 0; i < count; i++)
        if (!tocsin_source_is_claimed(source, files[i]->path) &&
            !tocsin_xml_read(source, &parser, files[i], &bytes_read))
            break;
    tocsin_xml_parser_free(&parser);
}

const tocsin_format tocsin_xml_format = {.read = read_all};

#ifndef TOCSIN_FORMATS_XML_READ_H
#define TOCSIN_FORMATS_XML_READ_H

#include "bank/definitions.h"
#include "formats/xml/parser.h"

/* Adds a file's definitions, if its root is <audio>. `*bytes_read` counts those of the source's files so far. False if
 * it is no use to go on to the next file. */
bool tocsin_xml_read(tocsin_source *source, tocsin_xml_parser *parser, const tocsin_file *file, uint64_t *bytes_read);

#endif

/* What every user of expat shares: the encodings that a file may have, and the words for one that is not XML. */
#ifndef TOCSIN_FORMATS_XML_SYNTAX_H
#define TOCSIN_FORMATS_XML_SYNTAX_H

#include "base/report.h"
#include "files/files.h"

#include <expat.h>

/* The warning for a file that ends before any element. */
#define TOCSIN_XML_EMPTY "the file is empty, so it defines nothing"

/* Call it before the parser is fed, with the file's first bytes. The file may then declare windows-1252 as well as
 * expat's own encodings, and a byte order mark goes over what it declares. False if there is no memory. */
bool tocsin_xml_set_encodings(XML_Parser expat, const char *head, size_t bytes);

/* Says why a parse failed. `skipped_bytes` of the file came before what the parser was fed. */
void tocsin_xml_describe_error(XML_Parser expat, tocsin_reader *reader, uint64_t skipped_bytes,
                               tocsin_failure *failure);

#endif

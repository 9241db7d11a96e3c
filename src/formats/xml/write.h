/* Writes definitions as our XML. */
#ifndef TOCSIN_FORMATS_XML_WRITE_H
#define TOCSIN_FORMATS_XML_WRITE_H

#include "bank/linked.h"

/* Writes the bank's definitions of some kinds, the built-in ones aside, to a file of the host. One with a text that XML
 * cannot hold is reported to `tally` and left out. */
tocsin_result tocsin_xml_write(const tocsin_context *context, const tocsin_bank *bank, const tocsin_element *kinds,
                               size_t kind_count, const char *path, tocsin_tally *tally);

#endif

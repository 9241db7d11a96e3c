/* Definitions in a text, which may leave out the <audio> around them. */
#ifndef TOCSIN_FORMATS_XML_FRAGMENT_H
#define TOCSIN_FORMATS_XML_FRAGMENT_H

#include "tocsin/base.h"

/* The text as a whole file, to free with tocsin_free; NULL with no memory. It gets a root unless its first element is
 * <audio>. Every line keeps its number. */
char *tocsin_xml_complete_fragment(const tocsin_context *context, const char *text);

#endif

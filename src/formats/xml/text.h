/* A text of XML that is being put together. */
#ifndef TOCSIN_FORMATS_XML_TEXT_H
#define TOCSIN_FORMATS_XML_TEXT_H

#include "base/array.h"

/* All zeroes is an empty one, once `context` is set. */
typedef struct tocsin_xml_text {
    const tocsin_context *context;
    TOCSIN_ARRAY(char) bytes; /* each put leaves a NUL after them */
    bool is_refused;          /* there was no memory for some of it */
    bool is_unspellable;      /* something that was escaped is not UTF-8, or has a control character */
} tocsin_xml_text;

void tocsin_xml_put(tocsin_xml_text *xml, const char *text);
void tocsin_xml_put_escaped(tocsin_xml_text *xml, const char *text);
/* With a blank before it. */
void tocsin_xml_put_attribute(tocsin_xml_text *xml, const char *name, const char *value);

#endif

/* Texts of `name=value` pairs, as calls give them. Any thread. */
#ifndef TOCSIN_BANK_PROPERTY_TEXT_H
#define TOCSIN_BANK_PROPERTY_TEXT_H

#include "base/array.h"
#include "base/report.h"

typedef TOCSIN_ARRAY(char) tocsin_property_text;

/* Makes `merged` a text that has the pairs of `over`, and those of `under` that they leave alone. So it never grows
 * with the number of changes. Only the form of the pairs is checked. */
tocsin_result tocsin_property_text_merge(const tocsin_context *context, const char *under, const char *over,
                                         tocsin_property_text *merged, tocsin_failure *failure);

#endif

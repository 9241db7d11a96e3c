/* A level that a game describes in structs, as the definitions that say the same. Any thread. */
#ifndef TOCSIN_FORMATS_XML_LEVEL_H
#define TOCSIN_FORMATS_XML_LEVEL_H

#include "tocsin/rooms.h"

/* Gives a whole file with a line for each room and then each portal, to free with tocsin_free. Reports a failure, and
 * then `*text` is NULL. The values are left for the reader to check. */
tocsin_result tocsin_xml_spell_level(const tocsin_context *context, const tocsin_level_desc *desc, char **text);

#endif

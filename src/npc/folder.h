/* Reading a type's files from a bank. */
#ifndef TOCSIN_NPC_FOLDER_H
#define TOCSIN_NPC_FOLDER_H

#include "files/files.h"
#include "formats/npc/text.h"

/* Reads a file and hands its tokens to `parse`. Reports any failure, with its place. */
tocsin_result tocsin_npc_parse_file(const tocsin_context *context, const tocsin_file *file,
                                    bool (*parse)(tocsin_npc_text *text, void *result), void *result);

#endif

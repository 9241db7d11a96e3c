/* The text files in an NPC type's folder, which both the bank and the NPC library read. They are rows of Quake's
 * tokens. A row keeps to one line, so that a missing number is caught there and does not shift all that follow. */
#ifndef TOCSIN_FORMATS_NPC_TEXT_H
#define TOCSIN_FORMATS_NPC_TEXT_H

#include "base/tokens.h"
#include "tocsin/npc.h"

#define TOCSIN_NPC_FOLDER "models/npc/"
#define TOCSIN_NPC_ANIMATIONS "animations.txt"
#define TOCSIN_NPC_OLD_ANIMATIONS "animation.txt"
#define TOCSIN_NPC_MOST_FILE_BYTES (1 << 20)
#define TOCSIN_NPC_MOST_FRAMES 1000000
#define TOCSIN_NPC_MOST_UNITS 1e9F

/* A call that returns false has set `failure`, and the line and column of `where`. */
typedef struct tocsin_npc_text {
    tocsin_tokens tokens;
    tocsin_token last, next;
    uint32_t row_line;
    tocsin_failure failure;
    tocsin_location where;
} tocsin_npc_text;

bool tocsin_npc_text_start(tocsin_npc_text *text, const char *data, size_t bytes);
/* Says that a row begins with `next`. */
void tocsin_npc_text_begin_row(tocsin_npc_text *text);
tocsin_token tocsin_npc_text_take(tocsin_npc_text *text);

/* Each takes the row's next token. `what` names it in a message. */
bool tocsin_npc_text_word(tocsin_npc_text *text, const char *what, tocsin_token *word);
bool tocsin_npc_text_number(tocsin_npc_text *text, const char *what, double least, double most, double *value);
bool tocsin_npc_text_whole(tocsin_npc_text *text, const char *what, int32_t least, int32_t most, int32_t *value);

/* Both return false. The second says that `next` is not what was wanted. */
bool tocsin_npc_text_refuse(tocsin_npc_text *text, const tocsin_token *token, const char *format, ...) TOCSIN_PRINTF(3);
bool tocsin_npc_text_expect(tocsin_npc_text *text, const char *wanted);

/* Reads all of animations.txt into the type. */
bool tocsin_npc_read_animations(tocsin_npc_text *text, tocsin_npc_type *type);

/* Reads one line of npc.txt. */
bool tocsin_npc_read_trait(tocsin_npc_text *text, tocsin_npc_traits *traits);
/* Reads one line of a skin. Both are empty for a line that paints nothing, such as a tag's. */
bool tocsin_npc_read_surface(tocsin_npc_text *text, tocsin_token *named, tocsin_token *painted);

#endif

/* The files that make up a bank. Any thread. */
#ifndef TOCSIN_BANK_INVENTORY_H
#define TOCSIN_BANK_INVENTORY_H

#include "bank/linked.h"
#include "bank/paths.h"

typedef struct tocsin_use {
    const tocsin_choice *choice;
    const tocsin_layer *layer;
    const tocsin_entry *group; /* NULL for a file that is played directly */
} tocsin_use;

/* Visits each choice of each group whose file is present, until `visit` returns false; and is then false too. */
bool tocsin_bank_visit_uses(const tocsin_bank *bank, bool (*visit)(void *user, const tocsin_use *use), void *user);

/* The same for the files of effects. */
bool tocsin_bank_visit_effect_files(const tocsin_bank *bank, bool (*visit)(void *user, const tocsin_effect_file *file),
                                    void *user);

/* Fills an empty list with every file that is used or is audio, in name order, each path once. False with no memory. */
bool tocsin_bank_inventory(const tocsin_context *context, const tocsin_bank *bank, tocsin_file_list *files);

#endif

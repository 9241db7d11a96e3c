/* How long a play lasts. Any thread. */
#ifndef TOCSIN_BANK_LENGTH_H
#define TOCSIN_BANK_LENGTH_H

#include "bank/bank.h"
#include "codec/header.h"
#include "tocsin/files.h"

/* Gives the header of a file, or is false. */
typedef struct tocsin_header_reader {
    bool (*read)(const void *user, const tocsin_file *file, tocsin_header *header);
    const void *user;
} tocsin_header_reader;

/* False if the bank has no such group or file, or if the reader fails. */
bool tocsin_bank_length(const tocsin_bank *bank, const char *name, tocsin_header_reader reader, tocsin_length *length);

#endif

/* tocsin_bank_convert, for a caller that may change its mind. Any thread. */
#ifndef TOCSIN_FORMATS_CONVERT_H
#define TOCSIN_FORMATS_CONVERT_H

#include "tocsin/bank.h"

/* Called after each file. False ends the conversion. */
typedef bool tocsin_convert_watcher(void *user, size_t done, size_t total);

/* One that is ended gives TOCSIN_ERROR_IO, which is not reported, and leaves its audio with no definitions. */
tocsin_result tocsin_bank_convert_while(const tocsin_context *context, const tocsin_bank *bank, const char *folder,
                                        tocsin_convert_watcher *goes_on, void *user);

#endif

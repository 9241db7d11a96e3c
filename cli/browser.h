#ifndef TOCSIN_CLI_BROWSER_H
#define TOCSIN_CLI_BROWSER_H

#include <stdbool.h>

/* Has the desktop open an address, through no shell, and does not wait for it. */
bool cli_open_browser(const char *address);

#endif

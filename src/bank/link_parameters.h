/* Parameters. For the thread that links. */
#ifndef TOCSIN_BANK_LINK_PARAMETERS_H
#define TOCSIN_BANK_LINK_PARAMETERS_H

#include "bank/linker.h"

/* Gives a new handle to each parameter whose handle is no longer right, as when one before it has gone. */
void tocsin_number_parameters(tocsin_linker *linker);
tocsin_link_step tocsin_link_parameter, tocsin_link_parameter_list;

#endif

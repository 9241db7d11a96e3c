/* From an entry of the log to the setting that refused the play. Any thread. */
#ifndef TOCSIN_STUDIO_RULES_H
#define TOCSIN_STUDIO_RULES_H

#include "studio/query.h"

/* Adds `rule`, as page/live.d.ts describes it, unless the entry's reason follows from no setting. */
void tocsin_json_rule(cJSON *object, const tocsin_bank *bank, const tocsin_event_log_entry *entry);

#endif

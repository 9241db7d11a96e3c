/* All the command's JSON becomes text here. It exists only in a build with cJSON. */
#ifndef TOCSIN_CLI_JSON_H
#define TOCSIN_CLI_JSON_H

struct cJSON;

/* One line of valid UTF-8, whatever bytes the strings hold, to free. NULL with no memory. */
char *cli_json_text(const struct cJSON *root);

#endif

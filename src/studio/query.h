/* One request of the page: a JSON object in, and one out. page/types.d.ts describes them. */
#ifndef TOCSIN_STUDIO_QUERY_H
#define TOCSIN_STUDIO_QUERY_H

#include "studio/outline.h"
#include "studio/studio.h"

#include <cJSON.h>

typedef struct tocsin_query {
    tocsin_studio *studio;
    tocsin_editor *editor; /* NULL unless the route holds its lock */
    tocsin_bank *bank;
    const cJSON *given;
    cJSON *reply;
    tocsin_failure failure;
} tocsin_query;

/* Each is false, with `failure` set, if it refuses. */
#define ROUTE(name, locks) bool tocsin_route_##name(tocsin_query *query);
#include "studio/routes.def"
#undef ROUTE

#define TOCSIN_REFUSE(query, ...) (tocsin_failure_set(&(query)->failure, TOCSIN_ERROR_ARGUMENT, __VA_ARGS__), false)

bool tocsin_query_has(const tocsin_query *query, const char *name);
/* "" if it is absent. */
const char *tocsin_query_text(const tocsin_query *query, const char *name);
/* Clamped, with 0 for one that is absent. */
double tocsin_query_number(const tocsin_query *query, const char *name, double least, double most);
bool tocsin_query_flag(const tocsin_query *query, const char *name);
/* From `kind`, `name` and `part`. */
bool tocsin_query_subject(tocsin_query *query, tocsin_subject_path *subject);
/* Moves a subject to where its part now is, by the `outline` that the page was given with it, and keeps that in `part`.
 * False if the part has gone: the subject is then the whole definition. It needs the editor. */
bool tocsin_query_follow(tocsin_query *query, tocsin_subject_path *subject, char part[TOCSIN_PART_BYTES]);
/* An audio file of the sources, or NULL. */
const tocsin_file *tocsin_query_audio(tocsin_query *query, const char *path);

/* Adds an empty object to an array. */
cJSON *tocsin_json_append(cJSON *array);
void tocsin_json_append_text(cJSON *array, const char *text);
/* A NULL text is left out. False with no memory. */
bool tocsin_json_add_text(cJSON *object, const char *name, const char *text);
/* Adds `file`, `line` and `column`. The route must hold the editor. */
void tocsin_json_place(const tocsin_query *query, cJSON *object, tocsin_location where);

/* The catalogue lists the keys of the table, and then those of each type of effect. This is where a type's begin. */
uint32_t tocsin_catalogue_first_key(const tocsin_bank *bank, const tocsin_effect_type *type);

#endif

#include "bank/link_shapes.h"

#include "bank/shapes.h"
#include "base/text.h"

#include <string.h>

typedef struct shaping {
    tocsin_linker *linker;
    tocsin_location where;
} shaping;

static const void *find_handle(void *user, tocsin_element element, const char *name, tocsin_failure *failure) {
    const shaping *job = user;
    const tocsin_entry *entry = tocsin_link_find(job->linker, element, name);
    if (entry && entry->handle)
        return element == TOCSIN_ELEMENT_BUS ? (const void *)&entry->handle->bus : &entry->handle->parameter;
    tocsin_shape_refuse_name(element, name, NULL, failure);
    tocsin_link_unknown(job->linker, job->where, (tocsin_wanted){name, element, false}, "%s", failure->message);
    return NULL;
}

/* An entry that shares a shape relies on all that reading it looked up. */
static void note_names(tocsin_linker *linker, const tocsin_sends *sends, const tocsin_curves *curves) {
    for (uint32_t i = 0; sends && i < sends->count; i++)
        tocsin_link_note(linker, tocsin_fact_of_name(TOCSIN_ELEMENT_BUS, sends->buses[i]->name));
    for (uint32_t i = 0; curves && i < curves->count; i++)
        tocsin_link_note(linker, tocsin_fact_of_name(TOCSIN_ELEMENT_PARAMETER, curves->items[i].parameter->name));
}

static const void *link_shape(tocsin_linker *linker, const tocsin_setting *setting) {
    const char *text = setting->value.text;
    const bool is_sends = tocsin_keys[setting->key].kind == TOCSIN_VALUE_SENDS;
    const size_t bytes = is_sends ? sizeof(tocsin_sends) : sizeof(tocsin_curves);
    const uint64_t id = tocsin_name_hash(text, strlen(text)) + setting->key;
    void *shape = tocsin_map_get_id(&linker->shapes, id);
    if (shape) {
        note_names(linker, is_sends ? shape : NULL, is_sends ? NULL : shape);
        tocsin_link_spare(linker, tocsin_cost_of(0, bytes));
        return shape;
    }
    /* The text was checked when it was read, so only a name can fail. */
    const tocsin_name_finder finder = {find_handle, &(shaping){linker, setting->where}};
    shape = tocsin_link_make(linker, 1, bytes, setting->where);
    if (!shape || !tocsin_shape_read(setting->key, text, &finder, shape, &(tocsin_failure){0}))
        return NULL;
    tocsin_link_granted(linker, tocsin_map_put_id(linker->context, &linker->shapes, id, shape));
    return shape;
}

const void *tocsin_link_shape(tocsin_linker *linker, const tocsin_setting *setting) {
    return *setting->value.text ? link_shape(linker, setting) : NULL;
}

const tocsin_curves *tocsin_link_curves(tocsin_linker *linker, const tocsin_key_row *row, const char *text,
                                        tocsin_location where) {
    tocsin_failure failure = {0};
    tocsin_curves *curves = tocsin_link_make(linker, 1, sizeof *curves, where);
    const tocsin_name_finder finder = {find_handle, &(shaping){linker, where}};
    if (!curves || tocsin_curves_read(row, text, &finder, curves, &failure))
        return curves;
    /* The finder has reported a name that it did not find. */
    if (failure.result != TOCSIN_ERROR_NOT_FOUND)
        tocsin_link_error(linker, where, "%s", failure.message);
    return NULL;
}

/* Equal lists are shared, so that the styles which hold them can be. */
tocsin_curve_list tocsin_link_curve_list(tocsin_linker *linker, tocsin_curve_list under, tocsin_curve_list over,
                                         tocsin_location where) {
    if (!over)
        return under;
    tocsin_curve_list_room room;
    const size_t count = tocsin_curve_list_merge(under, over, room), bytes = count * sizeof(tocsin_curves *);
    uint64_t id = count;
    for (size_t i = 0; i < count; i++)
        id = (id ^ id >> 29 ^ (uintptr_t)room[i]) * 0x9E3779B97F4A7C15U;
    void *list = tocsin_map_get_id(&linker->curve_lists, id);
    size_t equal = 0;
    while (list && equal < count && ((tocsin_curve_list)list)[equal] == room[equal])
        equal++;
    if (equal == count) {
        tocsin_link_spare(linker, tocsin_cost_of(0, bytes));
        return (tocsin_curve_list)list;
    }
    if (!(list = tocsin_link_make(linker, 1, bytes, where)))
        return under;
    tocsin_link_granted(linker, tocsin_map_put_id(linker->context, &linker->curve_lists, id, list));
    return (tocsin_curve_list)memcpy(list, (const void *)room, bytes);
}

tocsin_curve_list tocsin_link_curve_setting(tocsin_linker *linker, tocsin_curve_list under,
                                            const tocsin_setting *setting) {
    const tocsin_curves *const over[] = {link_shape(linker, setting), NULL};
    return tocsin_link_curve_list(linker, under, *over ? over : NULL, setting->where);
}

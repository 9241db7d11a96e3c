/* Finds the parts of a bank's mix. */
#include "bank/linked.h"
#include "base/text.h"

#include <string.h>

void tocsin_effect_file_describe_cut(float most_seconds, tocsin_failure *failure) {
    char seconds[TOCSIN_NUMBER_BYTES];
    tocsin_failure_set(failure, TOCSIN_ERROR_LIMIT,
                       "the effect takes only the first %s seconds of the file, and fades it out there",
                       tocsin_write_float(most_seconds, seconds));
}

const tocsin_parameter *tocsin_bank_find_parameter(const tocsin_bank *bank, const char *name) {
    const tocsin_parameter *parameter = tocsin_bank_linked(bank, TOCSIN_ELEMENT_PARAMETER, name);
    return parameter ? &bank->parameters[parameter->index] : NULL;
}

const tocsin_snapshot *tocsin_bank_find_snapshot(const tocsin_bank *bank, const char *name) {
    const tocsin_entry *entry = tocsin_bank_entry(bank, TOCSIN_ELEMENT_SNAPSHOT, name);
    for (size_t i = 0; entry && i < bank->snapshot_count; i++)
        if (bank->snapshots[i].name == entry->node->name)
            return &bank->snapshots[i];
    return NULL;
}

const tocsin_parameter *tocsin_bank_parameters(const tocsin_bank *bank, size_t *count) {
    *count = tocsin_table_count(&bank->tables[TOCSIN_ELEMENT_PARAMETER]);
    return bank->parameters;
}

const tocsin_snapshot *tocsin_bank_snapshots(const tocsin_bank *bank, size_t *count) {
    *count = bank->snapshot_count;
    return bank->snapshots;
}

const tocsin_duck *tocsin_bank_ducks(const tocsin_bank *bank, size_t *count) {
    *count = bank->duck_count;
    return bank->ducks;
}

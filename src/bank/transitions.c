#include "bank/transitions.h"

#include "bank/linked.h"

const tocsin_transition *tocsin_bank_find_transition(const tocsin_bank *bank, uint64_t from_id, uint64_t to_id) {
    const tocsin_transition *found = NULL;
    int best = from_id == to_id ? 3 : 0;
    TOCSIN_EACH_ENTRY (entry, &bank->tables[TOCSIN_ELEMENT_TRANSITION]) {
        const tocsin_transition *rule = entry->linked;
        if (!rule || (rule->from_id != from_id && rule->from_id != TOCSIN_STATE_ANY) ||
            (rule->to_id != to_id && rule->to_id != TOCSIN_STATE_ANY))
            continue;
        const int rank = 2 * (rule->to_id == to_id) + (rule->from_id == from_id);
        found = rank >= best ? rule : found;
        best = TOCSIN_MAX(best, rank);
    }
    return found;
}

bool tocsin_bank_has_transitions(const tocsin_bank *bank) {
    return tocsin_table_count(&bank->tables[TOCSIN_ELEMENT_TRANSITION]) > 0;
}

static bool has_state(const tocsin_transition *rule, uint64_t id) {
    return rule && (rule->from_id == id || rule->to_id == id || rule->from_id == TOCSIN_STATE_ANY ||
                    rule->to_id == TOCSIN_STATE_ANY);
}

bool tocsin_bank_has_state(const tocsin_bank *bank, uint64_t id) {
    TOCSIN_EACH_ENTRY (entry, &bank->tables[TOCSIN_ELEMENT_TRANSITION])
        if (has_state(entry->linked, id))
            return true;
    return false;
}

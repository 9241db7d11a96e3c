/* A call as a value: from each row of calls.def, the id TOCSIN_CALL_name and the struct tocsin_name_arguments, which
 * has a member for each parameter after the engine. */
#ifndef TOCSIN_ENGINE_API_CALLS_H
#define TOCSIN_ENGINE_API_CALLS_H

#include "engine/common/checks.h"
#include "tocsin/tocsin.h"

/* Expands `macro(owner, TYPE, name, SPELLING)` for each of a row's values, of which there may be 16. */
#define TOCSIN_EACH_VALUE(macro, owner, ...)                                                                           \
    TOCSIN_17TH(__VA_ARGS__, TOCSIN_VALUES_16, TOCSIN_VALUES_15, TOCSIN_VALUES_14, TOCSIN_VALUES_13, TOCSIN_VALUES_12, \
                TOCSIN_VALUES_11, TOCSIN_VALUES_10, TOCSIN_VALUES_9, TOCSIN_VALUES_8, TOCSIN_VALUES_7,                 \
                TOCSIN_VALUES_6, TOCSIN_VALUES_5, TOCSIN_VALUES_4, TOCSIN_VALUES_3, TOCSIN_VALUES_2, TOCSIN_VALUES_1,  \
                none)                                                                                                  \
    (macro, owner, __VA_ARGS__)
#define TOCSIN_17TH(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, seventeenth, ...) seventeenth
#define TOCSIN_UNWRAP(...) __VA_ARGS__
#define TOCSIN_APPLY(macro, ...) macro(__VA_ARGS__)
#define TOCSIN_VALUES_1(m, o, value) TOCSIN_APPLY(m, o, TOCSIN_UNWRAP value)
#define TOCSIN_VALUES_2(m, o, value, ...) TOCSIN_VALUES_1(m, o, value) TOCSIN_VALUES_1(m, o, __VA_ARGS__)
#define TOCSIN_VALUES_3(m, o, value, ...) TOCSIN_VALUES_1(m, o, value) TOCSIN_VALUES_2(m, o, __VA_ARGS__)
#define TOCSIN_VALUES_4(m, o, value, ...) TOCSIN_VALUES_1(m, o, value) TOCSIN_VALUES_3(m, o, __VA_ARGS__)
#define TOCSIN_VALUES_5(m, o, value, ...) TOCSIN_VALUES_1(m, o, value) TOCSIN_VALUES_4(m, o, __VA_ARGS__)
#define TOCSIN_VALUES_6(m, o, value, ...) TOCSIN_VALUES_1(m, o, value) TOCSIN_VALUES_5(m, o, __VA_ARGS__)
#define TOCSIN_VALUES_7(m, o, value, ...) TOCSIN_VALUES_1(m, o, value) TOCSIN_VALUES_6(m, o, __VA_ARGS__)
#define TOCSIN_VALUES_8(m, o, value, ...) TOCSIN_VALUES_1(m, o, value) TOCSIN_VALUES_7(m, o, __VA_ARGS__)
#define TOCSIN_VALUES_9(m, o, value, ...) TOCSIN_VALUES_1(m, o, value) TOCSIN_VALUES_8(m, o, __VA_ARGS__)
#define TOCSIN_VALUES_10(m, o, value, ...) TOCSIN_VALUES_1(m, o, value) TOCSIN_VALUES_9(m, o, __VA_ARGS__)
#define TOCSIN_VALUES_11(m, o, value, ...) TOCSIN_VALUES_1(m, o, value) TOCSIN_VALUES_10(m, o, __VA_ARGS__)
#define TOCSIN_VALUES_12(m, o, value, ...) TOCSIN_VALUES_1(m, o, value) TOCSIN_VALUES_11(m, o, __VA_ARGS__)
#define TOCSIN_VALUES_13(m, o, value, ...) TOCSIN_VALUES_1(m, o, value) TOCSIN_VALUES_12(m, o, __VA_ARGS__)
#define TOCSIN_VALUES_14(m, o, value, ...) TOCSIN_VALUES_1(m, o, value) TOCSIN_VALUES_13(m, o, __VA_ARGS__)
#define TOCSIN_VALUES_15(m, o, value, ...) TOCSIN_VALUES_1(m, o, value) TOCSIN_VALUES_14(m, o, __VA_ARGS__)
#define TOCSIN_VALUES_16(m, o, value, ...) TOCSIN_VALUES_1(m, o, value) TOCSIN_VALUES_15(m, o, __VA_ARGS__)

#define TOCSIN_TYPE(type, c_type) typedef c_type tocsin_type_##type;
#define TOCSIN_ARGUMENT(call, type, name, spelling) tocsin_type_##type name;
#define TOCSIN_CALL(result, call, scene, ...)                                                                          \
    typedef struct tocsin_##call##_arguments {                                                                         \
        TOCSIN_EACH_VALUE(TOCSIN_ARGUMENT, call, __VA_ARGS__)                                                          \
    } tocsin_##call##_arguments;
#include "engine/api/calls.def"
#undef TOCSIN_ARGUMENT

typedef enum tocsin_call_id {
#define TOCSIN_CALL(result, call, ...) TOCSIN_CALL_##call,
#include "engine/api/calls.def" /* NOLINT(readability-duplicate-include) */
    TOCSIN_CALL_COUNT
} tocsin_call_id;

#endif

#include "reductions/catalogue.h"

#include <string.h>

#include "console/messages.h"

#include "cli/sum_functions.inc"

static const struct sum_function *const end = sum_functions + LENGTH(sum_functions);

bool is_sum_name(const char *name) { return name && next_sum(NULL, name, NULL); }

const struct sum_function *next_sum(const struct sum_function *after, const char *name,
                                    const char *type)
{
    char types[64] = "";
    for (const struct sum_function *f = after ? after + 1 : sum_functions; f < end; f++) {
        if (name && strcmp(f->name, name) != 0)
            continue;
        if (!type || strcmp(f->type->name, type) == 0)
            return f;
        if (name)
            strcat(strcat(types, " "), f->type->name);
    }
    if (!after && *types)
        refuse("unknown type '%s' for %s, which has:%s", type, name, types);
    return NULL;
}

const struct type *type_of_code(int code)
{
    static const struct type *const types[] = {
        [LB_TYPE_BF16] = &type_bf16, [LB_TYPE_F16] = &type_f16,   [LB_TYPE_F32] = &type_f32,
        [LB_TYPE_F64] = &type_f64,   [LB_TYPE_CF32] = &type_cf32, [LB_TYPE_CF64] = &type_cf64};
    return types[code];
}

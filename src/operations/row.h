/* A row of tools/generator/table/, whose columns rows.py explains. */
#pragma once

#include "operations/problem.h"

enum attribute_kind { REAL_ATTRIBUTE, INTEGER_ATTRIBUTE, FLAG_ATTRIBUTE, FACTOR_ATTRIBUTE };

struct operand_rule {
    const char *name;
    int core_count, core[MOST_CORE]; /* places among the row's sizes */
    bool is_result, is_optional, is_matrix, is_read;
    unsigned short
        types[LB_TYPE_CF64 + 1]; /* by the first operand's type, a bit for each allowed */
};

struct row {
    const char *name;
    int size_count, operand_count, attribute_count;
    struct {
        const char *name;
        int unit; /* at whose multiples threads may cut it, or 0 */
    } sizes[MOST_SIZES];
    struct operand_rule operands[MOST_OPERANDS];
    struct {
        const char *name;
        enum attribute_kind kind;
    } attributes[MOST_ATTRIBUTES];
    int joins; /* a place among the sizes, or -1 */
    bool folds, has_threads, shares_itself, any_address;
    lb_status (*check)(const struct problem *p); /* or null, if any sizes and attributes do */
    double (*nanoseconds)(const lb_i64 size[], double bytes);
};

/* By the operation's number, from 1. */
extern const struct row lb_rows[OPERATION_COUNT];

static inline const struct row *row_of(int operation)
{
    return operation > 0 && operation < OPERATION_COUNT ? &lb_rows[operation] : NULL;
}

static inline int first_result(const struct row *row)
{
    int k = 0;
    while (!row->operands[k].is_result)
        k++;
    return k;
}

static inline bool has_elements(const struct problem *p, int k)
{
    const struct operand_rule *rule = &lb_rows[p->operation].operands[k];
    bool has = p->operand[k].type && p->count;
    for (int i = 0; i < rule->core_count; i++)
        has &= p->size[rule->core[i]] > 0;
    return has;
}

static inline bool has_work(const struct problem *p)
{
    const struct row *row = &lb_rows[p->operation];
    bool has = false;
    for (int k = first_result(row); k < row->operand_count; k++)
        has |= has_elements(p, k);
    return has;
}

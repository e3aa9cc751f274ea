#include "numbers/notation.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "console/messages.h"

static struct short_text printed(const struct type *t, const uint64_t *parts, int count, bool hex)
{
    struct short_text out = {""};
    int digits = (int)ceil(1 + t->digits * log10(2));
    for (int i = 0; i < count; i++) {
        size_t used = strlen(out.text), room = sizeof out.text - used;
        int64_t whole = integer_of(t, parts[i]);
        if (t->integer && hex)
            snprintf(out.text + used, room, "%s%#" PRIx64, whole < 0 ? "-" : "",
                     whole < 0 ? -(uint64_t)whole : (uint64_t)whole);
        else if (t->integer)
            snprintf(out.text + used, room, "%" PRId64, whole);
        else if (hex)
            snprintf(out.text + used, room, "%s%a", i ? " " : "", value_of(t, parts[i]));
        else
            snprintf(out.text + used, room, "%s%.*g", i ? " " : "", digits, value_of(t, parts[i]));
    }
    return out;
}

struct short_text in_hex(const struct type *t, const uint64_t *parts, int count)
{
    return printed(t, parts, count, true);
}

struct short_text in_decimal(const struct type *t, const uint64_t *parts, int count)
{
    return printed(t, parts, count, false);
}

#include "reference/reference.h"

void round_to_odd(mpfr_t value, int ternary)
{
    mpfr_prec_round(value, mpfr_get_prec(value) + 1, MPFR_RNDZ);
    if (ternary < 0)
        mpfr_nextabove(value);
    else if (ternary > 0)
        mpfr_nextbelow(value);
}

const struct exact *exact_value(const struct function *f, const struct point *p, bool settle)
{
    static _Thread_local struct exact out;
    static _Thread_local mpfr_t arguments[MAX_COORDINATES];
    static _Thread_local bool ready;
    if (!ready) {
        mpfr_inits2(128, out.part[0], out.part[1], (mpfr_ptr)NULL);
        for (int i = 0; i < MAX_COORDINATES; i++)
            mpfr_init2(arguments[i], 64);
        ready = true;
    }
    for (int i = 0; i < coordinates(f); i++) {
        const struct type *t = coordinate_type(f, i);
        if (t->integer)
            mpfr_set_si(arguments[i], integer_of(t, p->at[i]), MPFR_RNDN);
        else
            mpfr_set_d(arguments[i], value_of(t, p->at[i]), MPFR_RNDN);
        if (t->parts == 1 && f->out->parts == 1) /* signbit and copysign see a NaN's sign */
            mpfr_setsign(arguments[i], arguments[i], p->at[i] >> (t->bits - 1), MPFR_RNDN);
    }
    for (int i = 0; i < MAX_COMPONENTS; i++) {
        mpfr_set_prec(out.part[i], working_precision(f));
        out.open_sign[i] = false;
    }
    out.expect = THESE_PARTS;
    out.settled = true;
    if (f->in->parts == 2 || f->out->parts == 2)
        complex_reference(f, arguments, settle, &out);
    else if (!unrounded_reference(f, arguments, &out))
        real_reference(f, arguments, &out);
    return &out;
}

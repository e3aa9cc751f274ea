#include "catalogue/symbols.h"

#include <regex.h>
#include <stdbool.h>
#include <stdlib.h>

#include "catalogue/catalogue.h"
#include "console/messages.h"

#define VECTOR_FORM "_ZGV[a-z][NM][0-9x]+[a-z0-9]+_"
#define OF_FORTRAN "_gfortran_"

/* The C library's inexact functions that the registry has no row for. */
#define OTHERS \
    "[jy][01n]|gamma|pow10|exp(2|10)m1|log(2|10)?p1|a(sin|cos|tan2?)pi|powr|rootn|compoundn"

#define BLAS_ROUTINES                                                                             \
    "(ge|sy|he|tr)m[mv]|(gb|sb|sp|hb|hp|tb|tp)mv|trs[mv]|t[bp]sv|(sy|he)r2?k?|[sh]pr2?|ger[cu]?|" \
    "axpy|dot[cu]?|[cz]?nrm2|[cz]?asum|rot[gm]?"

/* A regular expression for a whole name. It is compiled once, and kept. */
static bool matches(regex_t **kept, const char *pattern, const char *name)
{
    if (!*kept) {
        char *whole = text_of("^(%s)$", pattern);
        *kept = allocate(1, sizeof **kept);
        if (regcomp(*kept, whole, REG_EXTENDED | REG_NOSUB) != 0)
            refuse("out of memory");
        free(whole);
    }
    return regexec(*kept, name, 0, NULL, 0) == 0;
}

/* Joins three parts of a pattern with the names of our inexact functions in double precision. */
static char *with_our_names(const char *before, const char *between, const char *after)
{
    char *names = text_of("rsqrt");
    FOR_FUNCTIONS (f, NULL, NULL) {
        if (f->promise != ROUNDED && f->in->bits == 64 && f->system && f->system[1]) {
            char *longer = text_of("%s|%s", names, f->system);
            free(names);
            names = longer;
        }
    }
    char *pattern = text_of("%s%s%s%s%s", before, names, between, names, after);
    free(names);
    return pattern;
}

enum symbol_kind kind_of_symbol(const char *name)
{
    static regex_t *replaceable, *lacking, *blas;
    static char *ours, *others;
    if (!ours) {
        ours =
            with_our_names("(", ")f?|_ZGV[b-en]N[0-9]+v{1,2}_(",
                           ")f?|lgammaf?_r|__(mul|div)[sd]c3|" OF_FORTRAN
                           "specific__(a?(sin|cos|tan)h?|atan2|exp|log(10)?)_[rc][48]|" OF_FORTRAN
                           "specific__(abs|sqrt)_c[48]");
        others = with_our_names(
            "(" VECTOR_FORM ")?(", "|" OTHERS ")(f|l|q|f(32|64|128)x?)?(_r)?|__(",
            "|" OTHERS ")[fl]?(_r)?_finite|" OF_FORTRAN
            "((matmul|norm2|erfc_scaled|bessel_[jy]n)_[rc][0-9]+|pow_c[0-9]+_i[0-9]+|"
            "(f2c_)?specific__(a?(sin|cos|tan)h?|atan2|exp|log(10)?)_[rc][0-9]+)");
    }
    if (matches(&replaceable, ours, name))
        return REPLACEABLE;
    if (matches(&lacking, others, name))
        return LACKING;
    const char *routines =
        "(scipy_)?(cblas_[sdcz](" BLAS_ROUTINES ")(_sub)?|[sdcz](" BLAS_ROUTINES ")_)(_?64_?)?";
    return matches(&blas, routines, name) ? OF_BLAS : HARMLESS;
}

enum instruction_kind kind_of_instruction(const char *mnemonic)
{
    static regex_t *fused, *estimate;
    if (mnemonic[0] != 'f' && mnemonic[0] != 'r' && mnemonic[0] != 'v')
        return PORTABLE; /* Nearly every instruction leaves here, which saves much time. */
    if (matches(&fused, "vf[cn]?m(add|sub).*|fn?m(add?|sub|sb|la|ls)|fml[as]l.*|fcmla", mnemonic))
        return FUSED;
    return matches(&estimate, "v?(rcp|rsqrt)(14|28)?[ps][sd]|fr(ecp|sqrt)e", mnemonic) ? ESTIMATE
                                                                                       : PORTABLE;
}

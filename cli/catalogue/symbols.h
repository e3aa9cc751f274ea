/* What the name of a symbol or an instruction says about a program's bits. */
#pragma once

enum symbol_kind {
    HARMLESS,    /* not mathematics, or a result that IEEE 754 fixes */
    REPLACEABLE, /* a standard name that liblastbit_m has */
    LACKING,     /* an inexact function that it does not have */
    OF_BLAS
};

enum instruction_kind { PORTABLE, FUSED, ESTIMATE };

enum symbol_kind kind_of_symbol(const char *name);
enum instruction_kind kind_of_instruction(const char *mnemonic);

/* A program, library or object file, as objdump and ldd describe it. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct symbol {
    char *name;
    uint64_t address;
    bool is_defined, is_global, is_function;
};

struct library {
    char *name, *path; /* The path is NULL if the loader does not find it. */
};

struct binary {
    char *path;
    bool is_program, is_dynamic;
    struct symbol *symbols;
    size_t symbol_count;
    struct library *libraries; /* those that it names, until find_libraries has run */
    size_t library_count;
};

/* A file that is no ELF binary is refused. */
struct binary read_binary(const char *path);
void free_binary(struct binary *b);

/* Lists every library that is loaded with it, in the loader's order. The file is not run. */
void find_libraries(struct binary *b);

typedef void instruction_visitor(void *context, const char *function, uint64_t address,
                                 const char *mnemonic);
void visit_instructions(const struct binary *b, instruction_visitor *visit, void *context);

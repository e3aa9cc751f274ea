#include "subjects/binary.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "console/messages.h"

typedef void line_reader(void *context, char *line);

/* Runs a tool, with no shell, and passes on each line that it prints. Says whether it succeeded. */
static bool read_output(const char *const command[], bool is_quiet, line_reader *take,
                        void *context)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        refuse("cannot run %s: %s", command[0], strerror(errno));
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    if (is_quiet)
        posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    setenv("LC_ALL", "C", 1);
    pid_t child = 0;
    int error = posix_spawnp(&child, command[0], &actions, NULL, (char *const *)command, environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    FILE *output = fdopen(ends[0], "r");
    if (error || !output)
        refuse("cannot run %s: %s", command[0], strerror(error ? error : errno));

    char *line = NULL;
    for (size_t room = 0; getline(&line, &room, output) > 0;) {
        line[strcspn(line, "\n")] = '\0';
        take(context, line);
    }
    free(line);
    fclose(output);
    int status = 0;
    return waitpid(child, &status, 0) == child && status == 0;
}

static void read_objdump(const char *path, const char *option, const char *other, line_reader *take,
                         void *context)
{
    const char *chosen = getenv("OBJDUMP"), *objdump = chosen && *chosen ? chosen : "objdump";
    if (!read_output((const char *[]){objdump, option, other, path, NULL}, false, take, context))
        refuse("%s cannot read %s; if that is for another processor, set OBJDUMP to its objdump",
               objdump, path);
}

/* Makes room for one more element, doubling whenever the count is a power of two. */
static void *grown(void *array, size_t count, size_t size)
{
    if (count & (count - 1))
        return array;
    void *larger = reallocarray(array, count ? 2 * count : 1, size);
    if (!larger)
        refuse("out of memory for %zu names", 2 * count);
    return larger;
}

static void add_library(struct binary *b, const char *name, const char *path)
{
    b->libraries = grown(b->libraries, b->library_count, sizeof *b->libraries);
    b->libraries[b->library_count++] =
        (struct library){text_of("%s", name), path ? text_of("%s", path) : NULL};
}

static void add_symbol(struct binary *b, const char *name, struct symbol s)
{
    s.name = text_of("%s", name);
    b->symbols = grown(b->symbols, b->symbol_count, sizeof *b->symbols);
    b->symbols[b->symbol_count++] = s;
}

static void take_header(void *context, char *line)
{
    struct binary *b = context;
    const char *format = strstr(line, ":     file format "), *words = line + strspn(line, " ");
    if (format && !strstr(format, "format elf"))
        refuse("%s is not an ELF file, which is the only kind that can be audited", b->path);
    b->is_program |= strncmp(words, "INTERP ", 7) == 0 || strncmp(words, "EXEC_P", 6) == 0;
    b->is_dynamic |= strncmp(words, "DYNAMIC off", 11) == 0;
    if (strncmp(words, "NEEDED ", 7) == 0)
        add_library(b, words + 6 + strspn(words + 6, " "), NULL);
}

/* A line is "ADDRESS FLAGS SECTION<tab>SIZE [VERSION] NAME", with seven columns of flags. */
static void take_symbol(void *context, char *line)
{
    struct binary *b = context;
    char *flags = NULL, *tab = strchr(line, '\t');
    uint64_t address = strtoull(line, &flags, 16);
    if (!tab || tab - flags < 10 || !strchr(tab, ' '))
        return;
    char *name = strrchr(tab, ' ') + 1;
    name[strcspn(name, "@")] = '\0';
    struct symbol s = {.address = address,
                       .is_defined = strncmp(flags + 9, "*UND*", 5) != 0,
                       .is_global = flags[1] != 'l',
                       .is_function = flags[7] == 'F' || flags[5] == 'i'};
    if (s.is_defined || !b->is_dynamic)
        add_symbol(b, name, s);
}

/* A line is "OFFSET TYPE NAME". LLVM's linker leaves names in the symbol table that nothing uses,
   so what a dynamic file imports is read from here. That includes its own exported functions. */
static void take_relocation(void *context, char *line)
{
    if (!strstr(line, " R_"))
        return;
    char *name = strrchr(line, ' ') + 1;
    name[strcspn(name, "@+")] = '\0';
    if (*name != '*')
        add_symbol(context, name, (struct symbol){.is_global = true});
}

struct binary read_binary(const char *path)
{
    if (access(path, R_OK) != 0)
        refuse("cannot read %s: %s", path, strerror(errno));
    /* The tools would take a name that starts with - or @ for options. */
    struct binary b = {.path = text_of("%s%s", strchr("-@", *path) ? "./" : "", path)};
    read_objdump(b.path, "-f", "-p", take_header, &b);
    read_objdump(b.path, "-t", b.is_dynamic ? "-T" : "-t", take_symbol, &b);
    if (b.is_dynamic)
        read_objdump(b.path, "-R", "-R", take_relocation, &b);
    return b;
}

void free_binary(struct binary *b)
{
    for (size_t i = 0; i < b->symbol_count; i++)
        free(b->symbols[i].name);
    for (size_t i = 0; i < b->library_count; i++) {
        free(b->libraries[i].name);
        free(b->libraries[i].path);
    }
    free(b->symbols);
    free(b->libraries);
    free(b->path);
}

/* A line is "NAME => PATH (ADDRESS)", "NAME => not found", or "PATH (ADDRESS)". */
static void take_library(void *context, char *line)
{
    char *address = strrchr(line, '('), *arrow = strstr(line, " => ");
    if (*line++ != '\t')
        return;
    if (address && strncmp(address, "(0x", 3) == 0)
        address[-1] = '\0';
    if (arrow) {
        *arrow = '\0';
        add_library(context, line, strcmp(arrow + 4, "not found") == 0 ? NULL : arrow + 4);
    } else if (strchr(line, '/')) {
        add_library(context, line, line);
    }
}

/* ldd fails on another processor's file, whose libraries then stay unfound. */
void find_libraries(struct binary *b)
{
    struct binary loaded = {0};
    if (b->library_count &&
        read_output((const char *[]){"ldd", b->path, NULL}, true, take_library, &loaded)) {
        struct binary named = {.libraries = b->libraries, .library_count = b->library_count};
        b->libraries = loaded.libraries;
        b->library_count = loaded.library_count;
        loaded = named;
    }
    free_binary(&loaded);
}

struct disassembly {
    instruction_visitor *visit;
    void *context;
    char *function;
};

/* A line is "ADDRESS <FUNCTION>:" or "ADDRESS:<tab>MNEMONIC OPERANDS". */
static void take_instruction(void *context, char *line)
{
    struct disassembly *d = context;
    char *rest = NULL;
    uint64_t address = strtoull(line, &rest, 16);
    if (rest > line && strncmp(rest, " <", 2) == 0) {
        free(d->function);
        d->function = text_of("%.*s", (int)strcspn(rest + 2, ">"), rest + 2);
    } else if (rest > line && *rest == ':' && d->function) {
        char *mnemonic = rest + 1 + strspn(rest + 1, " \t");
        mnemonic[strcspn(mnemonic, " \t")] = '\0';
        d->visit(d->context, d->function, address, mnemonic);
    }
}

void visit_instructions(const struct binary *b, instruction_visitor *visit, void *context)
{
    struct disassembly d = {visit, context, NULL};
    read_objdump(b->path, "-d", "--no-show-raw-insn", take_instruction, &d);
    free(d.function);
}

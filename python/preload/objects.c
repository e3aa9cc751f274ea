#include "objects.h"

#include <dlfcn.h>
#include <link.h>
#include <stdint.h>

/* Appends a new reference to a list. */
static int append(PyObject *list, PyObject *value)
{
    const int failed = !value || PyList_Append(list, value);
    Py_DecRef(value);
    return failed;
}

static PyObject *unless(int failed, PyObject *list)
{
    if (failed)
        Py_DecRef(list);
    return failed ? NULL : list;
}

struct listing {
    PyObject *list;
    unsigned long long passed;
};

static int list_object(struct dl_phdr_info *object, size_t Py_UNUSED(size), void *state)
{
    /* New objects come last, so those that were counted before are skipped, unless any has gone. */
    static unsigned long long counted, unloaded;
    struct listing *listing = state;
    if (unloaded != object->dlpi_subs)
        counted = 0;
    unloaded = object->dlpi_subs;
    if (listing->passed++ < counted)
        return 0;
    counted++;

    unsigned long start = ULONG_MAX, end = 0;
    for (int i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        const unsigned long at = object->dlpi_addr + segment->p_vaddr;
        if (segment->p_type == PT_LOAD) {
            start = at < start ? at : start;
            end = at + segment->p_memsz > end ? at + segment->p_memsz : end;
        }
    }
    return append(listing->list, Py_BuildValue("ykk", object->dlpi_name, start, end));
}

static PyObject *loaded(PyObject *Py_UNUSED(self), PyObject *Py_UNUSED(nothing))
{
    PyObject *list = PyList_New(0);
    return unless(!list || dl_iterate_phdr(list_object, &(struct listing){list, 0}), list);
}

/* The program's own path is empty. */
static void *handle_of(const char *path)
{
    return dlopen(*path ? path : NULL, RTLD_LAZY | RTLD_NOLOAD);
}

/* glibc has turned the offsets of a dynamic section into addresses, unless it was read-only. */
static const void *table_at(const struct link_map *object, uintptr_t place)
{
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): ELF holds addresses as integers */
    return (const void *)(place < object->l_addr ? object->l_addr + place : place);
}

/* A relocation's place holds what its name was bound to, whatever the scopes and flags were. */
static int list_imports(const struct link_map *object, uintptr_t start, uintptr_t end,
                        PyObject *list)
{
    uintptr_t entries[DT_NUM] = {0};
    for (const ElfW(Dyn) *entry = object->l_ld; entry->d_tag != DT_NULL; entry++)
        if (entry->d_tag < DT_NUM)
            entries[entry->d_tag] = entry->d_un.d_val;
    const ElfW(Sym) *symbols = table_at(object, entries[DT_SYMTAB]);
    const char *names = table_at(object, entries[DT_STRTAB]);

    const int tables[2][2] = {{DT_RELA, DT_RELASZ}, {DT_JMPREL, DT_PLTRELSZ}};
    for (int t = 0; t < 2; t++) {
        const ElfW(Rela) *relocations = table_at(object, entries[tables[t][0]]);
        for (size_t i = 0; i < entries[tables[t][1]] / sizeof *relocations; i++) {
            const ElfW(Sym) *symbol = &symbols[ELF64_R_SYM(relocations[i].r_info)];
            if (symbol == symbols || symbol->st_shndx != SHN_UNDEF)
                continue;
            uintptr_t bound = 0;
            memcpy(&bound, table_at(object, relocations[i].r_offset), sizeof bound);
            if (bound >= start && bound < end &&
                append(list, Py_BuildValue("s", names + symbol->st_name)))
                return -1;
        }
    }
    return 0;
}

static PyObject *imports(PyObject *Py_UNUSED(self), PyObject *arguments)
{
    const char *path = NULL;
    unsigned long start = 0, end = 0;
    if (!PyArg_ParseTuple(arguments, "ykk", &path, &start, &end))
        return NULL;
    PyObject *list = PyList_New(0);
    void *handle = list ? handle_of(path) : NULL;
    if (!handle) /* it has been unloaded */
        return list;
    struct link_map *object = NULL;
    dlinfo(handle, RTLD_DI_LINKMAP, &object);
    const int failed = list_imports(object, start, end, list);
    dlclose(handle);
    return unless(failed, list);
}

static PyObject *address(PyObject *Py_UNUSED(self), PyObject *arguments)
{
    const char *path = NULL, *name = NULL;
    if (!PyArg_ParseTuple(arguments, "ys", &path, &name))
        return NULL;
    void *handle = handle_of(path), *found = handle ? dlsym(handle, name) : NULL;
    if (handle)
        dlclose(handle);
    return PyLong_FromVoidPtr(found);
}

PyMethodDef object_functions[] = {{"loaded", loaded, METH_NOARGS, NULL},
                                  {"imports", imports, METH_VARARGS, NULL},
                                  {"address", address, METH_VARARGS, NULL},
                                  {NULL, NULL, 0, NULL}};

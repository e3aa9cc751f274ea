#include "findings/records.h"

#include <stdlib.h>

#include "console/messages.h"
#include "findings/rewrite.h"

/* Version 2 adds the evidence "proved" and its "proved_ulp", so every record of version 1 is one of
   version 2 as it stands. "digests" is optional, and holds the records that have no error. */
enum { RECORDS_VERSION = 2 };

static json_t *load_records(const char *path)
{
    char *text = read_text(path, (size_t)16 << 20);
    json_error_t error;
    json_t *file = json_loads(text, JSON_REJECT_DUPLICATES, &error);
    if (!file)
        refuse("cannot read the records in %s, line %d: %s", path, error.line, error.text);
    free(text);
    json_int_t version = json_integer_value(json_object_get(file, "version"));
    if (version > RECORDS_VERSION)
        refuse("%s has format version %lld, and this lastbit reads records up to version %d", path,
               (long long)version, RECORDS_VERSION);
    if (version < 1 || !json_is_object(json_object_get(file, "records")))
        refuse("%s does not hold lastbit records", path);
    json_object_set_new(file, "version", json_integer(RECORDS_VERSION));
    return file;
}

void require_records(const char *path)
{
    json_decref(load_records(path));
    require_rewritable(path);
}

void store_record(const char *path, const struct function *f, json_t *record)
{
    int lock = lock_folder_of(path);
    json_t *file = load_records(path);
    char *key = text_of("%s %s", f->name, f->type);
    const char *part = f->kind == OTHER_OPERATION ? "digests" : "records";
    if (!json_is_object(json_object_get(file, part)))
        json_object_set_new(file, part, json_object());
    json_object_set_new(json_object_get(file, part), key, record);
    char *text = json_dumps(file, JSON_INDENT(2) | JSON_SORT_KEYS | JSON_REAL_PRECISION(8));
    if (!text)
        refuse("out of memory for %s", path);
    rewrite_and_unlock(path, text, lock);
    json_decref(file);
    free(text);
    free(key);
}

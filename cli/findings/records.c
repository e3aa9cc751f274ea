#include "findings/records.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "console/messages.h"

enum { RECORDS_VERSION = 1 };

static json_t *load_records(const char *path)
{
    json_error_t error;
    json_t *file = json_load_file(path, 0, &error);
    if (!file)
        refuse("cannot read the records in %s: %s", path, error.text);
    if (json_integer_value(json_object_get(file, "version")) != RECORDS_VERSION ||
        !json_is_object(json_object_get(file, "records")))
        refuse("%s does not hold lastbit records of version %d", path, RECORDS_VERSION);
    return file;
}

void require_records(const char *path)
{
    json_decref(load_records(path));
    require_writable(path);
}

/* Runs for different functions may end together, so the folder is locked; and the file is replaced
   whole, so that a failed write loses nothing. */
void store_record(const char *path, const char *name, const char *type, json_t *record)
{
    char *folder = text_of("%s", path), *draft = text_of("%s.new", path),
         *key = text_of("%s %s", name, type);
    int lock = open(dirname(folder), O_RDONLY | O_CLOEXEC);
    if (lock < 0 || flock(lock, LOCK_EX) != 0)
        refuse("cannot lock the folder of %s: %s", path, strerror(errno));
    json_t *file = load_records(path);
    json_object_set_new(json_object_get(file, "records"), key, record);
    if (json_dump_file(file, draft, JSON_INDENT(2) | JSON_SORT_KEYS | JSON_REAL_PRECISION(8)) !=
            0 ||
        rename(draft, path) != 0)
        refuse("cannot write %s: %s", path, strerror(errno));
    close(lock);
    json_decref(file);
    free(folder);
    free(draft);
    free(key);
}

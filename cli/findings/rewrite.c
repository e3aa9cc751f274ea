#include "findings/rewrite.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "console/messages.h"

static char *target_of(const char *path)
{
    char *target = realpath(path, NULL);
    return target ? target : text_of("%s", path);
}

int lock_folder_of(const char *path)
{
    char *target = target_of(path);
    int lock = open(dirname(target), O_RDONLY | O_CLOEXEC);
    if (lock < 0 || flock(lock, LOCK_EX) != 0)
        refuse("cannot lock the folder of %s: %s", path, strerror(errno));
    free(target);
    return lock;
}

static void replace(const char *path, const char *text)
{
    char *target = target_of(path), *draft = text_of("%s.new", target);
    struct stat old;
    FILE *file = fopen(draft, "wb");
    if (!file || fputs(text, file) < 0 || fclose(file) != 0 ||
        (stat(target, &old) == 0 && chmod(draft, old.st_mode) != 0) || rename(draft, target) != 0)
        refuse("cannot write %s: %s", path, strerror(errno));
    free(target);
    free(draft);
}

void rewrite_and_unlock(const char *path, const char *text, int lock)
{
    if (text)
        replace(path, text);
    close(lock);
}

void require_rewritable(const char *path)
{
    struct stat status;
    if (strcmp(path, "-") == 0 || (stat(path, &status) == 0 && !S_ISREG(status.st_mode)))
        refuse("cannot write %s: it must be an ordinary file", path);
    int lock = lock_folder_of(path); /* so that no other run sees the trial */
    require_writable(path);
    char *target = target_of(path);
    if (access(dirname(target), W_OK) != 0)
        refuse("cannot write in the folder of %s: %s", path, strerror(errno));
    free(target);
    close(lock);
}

/* Files that several runs may change at once, and that a failed write must not harm. */
#pragma once

/* Waits until no other run is changing a file in the same folder. Read the file after this. */
int lock_folder_of(const char *path);

/* Replaces the file whole, unless `text` is NULL, and gives up the lock. A link is followed. */
void rewrite_and_unlock(const char *path, const char *text, int lock);

/* Refuses a file that could not be replaced. */
void require_rewritable(const char *path);

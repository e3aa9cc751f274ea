/* Shared memory. Between two barriers, a word that one thread writes may be touched by no other,
   unless all of them use atomics. */
#include <string.h>

#include "parts.h"

enum { WORD = 4, SEVERAL = MOST_THREADS };

_Alignas(16) char ptx_windows[WINDOWS * WINDOW_SIZE];
static size_t sizes[WINDOWS];
static uint32_t epoch;

/* What has been done to a word in its epoch, with a bit for each kind of access, and by whom. */
static struct use {
    uint32_t epoch;
    uint16_t thread, accesses;
} uses[sizeof ptx_windows / WORD];

void start_epoch(void) { epoch++; }

void start_shared_memory(const struct launch *l)
{
    for (size_t i = 0; i < WINDOWS; i++) {
        sizes[i] = i == DYNAMIC_WINDOW ? l->room : l->kernel->code->windows[i];
        memset(ptx_windows + i * WINDOW_SIZE, FRESH, sizes[i]);
    }
    start_epoch();
}

static void note(struct use *u, enum access access)
{
    if (u->epoch != epoch)
        *u = (struct use){epoch, (uint16_t)this_thread, 0};
    u->thread = u->thread == this_thread ? u->thread : SEVERAL;
    u->accesses |= (uint16_t)(1 << access);
    if (u->thread == SEVERAL && u->accesses != 1 << READS && u->accesses != 1 << UPDATES)
        ptx_fail("a race in shared memory");
}

void *ptx_shared(uint64_t address, size_t size, enum access access)
{
    const size_t offset = (uint32_t)address, window = offset / WINDOW_SIZE;
    if (window >= WINDOWS || offset % WINDOW_SIZE + size > sizes[window])
        ptx_fail("an address outside its variable in shared memory");
    for (size_t i = 0; i < size; i += WORD)
        note(&uses[(offset + i) / WORD], access);
    return ptx_local((uintptr_t)ptx_windows + offset, size, access);
}

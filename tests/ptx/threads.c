/* Runs a launch. Blocks go one after another. A warp runs until its next barrier, and each of its
   threads until the next exchange. With PTX_REVERSE set, all three go in the opposite order, which
   changes the result of most races in global memory. */
#include <stdio.h>
#include <stdlib.h>
#include <ucontext.h>

#include "parts.h"

enum { STACK_SIZE = 1 << 17, MOST_POLLS = 1 << 20 };

/* Why a thread has given way. */
enum state { READY, AT_EXCHANGE, AT_BARRIER, FINISHED };

struct ptx_index ptx_tid, ptx_ntid, ptx_ctaid, ptx_nctaid;
const struct launch *running;
unsigned this_thread;

typedef void *jump[5];

static struct thread {
    jump resume;
    enum state state;
    bool has_stack;
    struct ptx_index place;
} threads[MOST_THREADS];
static char stacks[MOST_THREADS][STACK_SIZE];
static jump scheduler;
static uint32_t brought[WARP], exchanged[WARP];
static unsigned polls;
static bool reverses;

void ptx_fail(const char *why)
{
    fprintf(stderr, "ptx: %s", why);
    if (running)
        fprintf(stderr, ", in %s, block (%u, %u, %u), thread %u", running->kernel->name,
                ptx_ctaid.x, ptx_ctaid.y, ptx_ctaid.z, this_thread);
    fputc('\n', stderr);
    _Exit(EXIT_FAILURE);
}

void ptx_poll(void)
{
    if (++polls > MOST_POLLS)
        ptx_fail("a wait for a block that has not started");
}

/* swapcontext would make a system call at each turn. */
__attribute__((noinline)) static void go_to(jump there) { __builtin_longjmp(there, 1); }

__attribute__((noinline)) static void change(jump here, jump there)
{
    if (!__builtin_setjmp(here))
        go_to(there);
}

static void give_way(enum state why)
{
    threads[this_thread].state = why;
    change(threads[this_thread].resume, scheduler);
}

void ptx_barrier(void) { give_way(AT_BARRIER); }

const uint32_t *ptx_exchange(uint32_t value, uint32_t members)
{
    if (members != UINT32_MAX)
        ptx_fail("a shuffle or a vote of less than a whole warp");
    brought[this_thread % WARP] = value;
    give_way(AT_EXCHANGE);
    return exchanged;
}

static void live(void)
{
    for (;;) {
        running->kernel->code->run(running->arguments);
        give_way(FINISHED);
    }
}

__attribute__((noinline)) static void start_thread(void)
{
    ucontext_t start;
    getcontext(&start);
    start.uc_stack = (stack_t){.ss_sp = stacks[this_thread], .ss_size = STACK_SIZE};
    makecontext(&start, live, 0);
    threads[this_thread].has_stack = true;
    if (!__builtin_setjmp(scheduler))
        setcontext(&start);
}

static void take_turn(unsigned i)
{
    this_thread = i;
    ptx_tid = threads[i].place;
    if (!running->kernel->code->waits) {
        running->kernel->code->run(running->arguments);
        threads[i].state = FINISHED;
    } else if (threads[i].has_stack) {
        change(scheduler, threads[i].resume);
    } else {
        start_thread();
    }
}

static size_t in_order(size_t k, size_t count) { return reverses ? count - 1 - k : k; }

/* Returns whether any of the warp's threads is at a barrier. */
static bool run_warp(unsigned first, unsigned count)
{
    for (;;) {
        unsigned in_state[FINISHED + 1] = {0};
        for (unsigned k = 0; k < count; k++) {
            const unsigned i = first + (unsigned)in_order(k, count);
            if (threads[i].state != FINISHED)
                take_turn(i);
            in_state[threads[i].state]++;
        }
        if (!in_state[AT_EXCHANGE])
            return in_state[AT_BARRIER] > 0;
        if (in_state[AT_EXCHANGE] != WARP)
            ptx_fail("a shuffle or a vote that part of the warp does not reach");
        for (int k = 0; k < WARP; k++)
            exchanged[k] = brought[k];
    }
}

static void run_block(unsigned count)
{
    const unsigned warps = (count + WARP - 1) / WARP;
    for (unsigned i = 0; i < count; i++)
        threads[i].state = READY;
    start_shared_memory(running);
    polls = 0;
    for (bool goes_on = true; goes_on; start_epoch()) {
        goes_on = false;
        for (unsigned k = 0; k < warps; k++) {
            const unsigned first = (unsigned)in_order(k, warps) * WARP;
            goes_on |= run_warp(first, count - first < WARP ? count - first : WARP);
        }
    }
}

static size_t volume(struct ptx_index size) { return (size_t)size.x * size.y * size.z; }

static struct ptx_index place_in(struct ptx_index size, size_t i)
{
    return (struct ptx_index){(unsigned)(i % size.x), (unsigned)(i / size.x % size.y),
                              (unsigned)(i / size.x / size.y)};
}

void run_launch(const struct launch *l)
{
    running = l;
    reverses = getenv("PTX_REVERSE") != NULL;
    ptx_ntid = l->block;
    ptx_nctaid = l->grid;
    for (size_t i = 0; i < volume(l->block); i++)
        threads[i].place = place_in(l->block, i);
    for (size_t k = 0; k < volume(l->grid); k++) {
        ptx_ctaid = place_in(l->grid, in_order(k, volume(l->grid)));
        run_block((unsigned)volume(l->block));
    }
    running = NULL;
}

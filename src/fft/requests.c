/* The transforms' rows on the CPU, which take their plans from a cache.

   Nothing here waits. A slot counts its users, and only a thread that finds none may change it. A
   thread that cannot have a slot uses a plan of its own. So the child of a fork loses at worst the
   slots that other threads were using. */
#include "fft/plan.h"

#include "runtime/builds.h"

enum { SLOTS = 32, CHANGING = -1 };

/* For the cached plans, each with its workspace. */
#define MOST_BYTES ((size_t)384 << 20)

static struct slot {
    atomic_int users;
    atomic_uint last_use;
    _Atomic uint64_t key; /* or 0 if the slot is empty */
    lb_fft_plan *plan;
} slots[SLOTS];

static atomic_size_t cached_bytes;
static atomic_uint plans_made; /* the clock of last_use */

/* The workspace of one line is up to about twice the size of the tables. That of a batch is at most
   a few MiB larger. */
static size_t bytes_of(const lb_fft_plan *plan) { return plan ? 3 * plan->bytes : 0; }

static bool enter(struct slot *s)
{
    int users = s->users;
    while (users != CHANGING)
        if (atomic_compare_exchange_weak(&s->users, &users, users + 1))
            return true;
    return false;
}

static struct slot *slot_with(uint64_t key)
{
    for (struct slot *s = slots; s < slots + SLOTS; s++) {
        if (s->key != key || !enter(s))
            continue;
        if (s->key == key) {
            if (s->last_use != plans_made)
                s->last_use = plans_made;
            return s;
        }
        s->users--;
    }
    return NULL;
}

/* Puts a plan, or null, in place of the slot's, unless that is in use. */
static bool replace(struct slot *s, lb_fft_plan *plan, uint64_t key)
{
    if (!atomic_compare_exchange_strong(&s->users, &(int){0}, CHANGING))
        return false;
    lb_fft_plan *old = s->plan;
    s->plan = plan;
    s->key = key;
    s->last_use = plans_made;
    s->users = 0;
    cached_bytes -= bytes_of(old);
    lb_fft_destroy(old);
    return true;
}

/* Of the slots that are not in use. An empty one is the oldest, or is passed over. */
static struct slot *oldest_slot(bool may_be_empty)
{
    struct slot *oldest = NULL;
    for (struct slot *s = slots; s < slots + SLOTS; s++) {
        if (s->users || (!s->key && !may_be_empty))
            continue;
        if (!s->key)
            return s;
        if (!oldest || (int)(s->last_use - oldest->last_use) < 0)
            oldest = s;
    }
    return oldest;
}

static bool is_cached(uint64_t key)
{
    bool is = false;
    for (const struct slot *s = slots; s < slots + SLOTS; s++)
        is |= s->key == key;
    return is;
}

/* Returns whether the cache has taken the plan. */
static bool keep(lb_fft_plan *plan, uint64_t key)
{
    const size_t bytes = bytes_of(plan);
    if (plan->bytes > MOST_BYTES / 3 || is_cached(key))
        return false;
    plans_made++;
    cached_bytes += bytes;
    for (struct slot *s = NULL; cached_bytes > MOST_BYTES && (s = oldest_slot(false));)
        replace(s, NULL, 0);
    struct slot *s = cached_bytes <= MOST_BYTES ? oldest_slot(true) : NULL;
    if (s && replace(s, plan, key))
        return true;
    cached_bytes -= bytes;
    return false;
}

__attribute__((destructor)) static void empty_cache(void)
{
    for (struct slot *s = slots; s < slots + SLOTS; s++)
        replace(s, NULL, 0);
}

/* The three rows have their operands and their attributes in the same places. */
static lb_status transform(const struct problem *p, lb_i64 n)
{
    const struct fft *f = &p->fft;
    const struct fft_job job = {{start_of(&f->x, 0), f->x.step[0], f->x.stride},
                                {start_of(&f->y, 0), f->y.step[0], f->y.stride},
                                f->count,
                                f->inverse,
                                f->scale};
    const uint64_t key = (uint64_t)n << 24 | (uint64_t)p->operation << 16 |
                         (uint64_t)f->x.type << 8 | lb_chosen_build();
    struct slot *s = slot_with(key);
    lb_fft_plan *plan = s ? s->plan : NULL;
    lb_status status = s ? LB_SUCCESS : lb_fft_create(&plan, p->operation, f->x.type, n);
    if (status)
        return status;
    status = lb_fft_run_job(plan, &job);
    if (s)
        s->users--;
    else if (!keep(plan, key))
        lb_fft_destroy(plan);
    return status;
}

lb_status lb_cpu_fft(const struct problem *p) { return transform(p, p->fft.n); }
lb_status lb_cpu_rfft(const struct problem *p) { return transform(p, p->rfft.n); }
lb_status lb_cpu_irfft(const struct problem *p) { return transform(p, p->irfft.n); }

/* How a team of threads makes one exact sum, in a single pass and with no f64 for f32 data.

   Each thread adds its terms to an expansion of a few floats, in registers, and what does not fit
   there goes to the team's limbs, as in Collange, Defour, Graillat and Iakymchuk's ExBLAS. On
   ordinary data that happens only at the end. */
#pragma once

#include "arith/dword.h"
#include "sums/rounding.h"

#define MOST_TEAMS PICK(LB_MOST_TEAMS_32, LB_MOST_TEAMS_64)
#define OWN_FORMAT format_of(PICK(LB_TYPE_F32, LB_TYPE_F64))

/* A team's limbs are pairs of 32-bit words, since not every device has 64-bit atomics. One more
   word holds what has been seen. */
#define SEEN_WORD (2 * MOST_LIMBS)
#define TEAM_WORDS (SEEN_WORD + 1)

typedef struct {
    LB_LOCAL unsigned *words;
    int team, rank, ranks; /* the thread's team, its number there, and the team's size */
} team_member;

/* Every thread of a group must call this. */
INLINE team_member join_team(lb_sum_launch p, LB_LOCAL unsigned *shared)
{
    team_member me;
    me.ranks = LB_SUM_GROUP / p.teams;
    me.team = p.interleaved ? LB_THREAD % p.teams : LB_THREAD / me.ranks;
    me.rank = p.interleaved ? LB_THREAD / p.teams : LB_THREAD % me.ranks;
    me.words = shared + me.team * TEAM_WORDS;
    for (int k = me.rank; k < TEAM_WORDS; k += me.ranks)
        me.words[k] = 0;
    LB_BARRIER;
    return me;
}

INLINE void add_to_limb(team_member me, int k, lb_i64 digit)
{
    if (digit) {
        unsigned low = (unsigned)digit, before = LB_ATOMIC_ADD(me.words + 2 * k, low);
        LB_ATOMIC_ADD(me.words + 2 * k + 1, (unsigned)(digit >> 32) + (before + low < low));
    }
}

RARE void add_to_team(team_member me, exact_term t)
{
    lb_i64 digit[TERM_DIGITS];
    int first = cut_into_digits(t, lowest_weight(!F32), digit);
    for (int k = 0; k < TERM_DIGITS; k++)
        add_to_limb(me, first + k, digit[k]);
    LB_ATOMIC_OR(me.words + SEEN_WORD, t.seen);
}

INLINE exact_term term_of_real(real x) { return term_of(bits(x), OWN_FORMAT); }

/* For one thread, after a barrier. */
INLINE void read_team_sum(team_member me, exact_sum *s)
{
    exact_clear(s, !F32);
    for (int k = 0; k < MOST_LIMBS; k++)
        s->limb[k] = (lb_i64)((lb_u64_)me.words[2 * k + 1] << 32 | me.words[2 * k]);
    s->seen = me.words[SEEN_WORD];
}

/* The first word stays -0 only if every term is. */
#define THREAD_WORDS 4

typedef struct {
    real w[THREAD_WORDS];
} thread_sum;

INLINE thread_sum empty_thread_sum(void)
{
    thread_sum s = {{K(-0.0), K(0.0), K(0.0), K(0.0)}};
    return s;
}

/* A thread's terms under this size cannot make its words overflow. */
#define LARGE_TERM POW2(EMAX - 32)

INLINE void add_from_word(team_member me, thread_sum *s, real x, int first)
{
    UNROLL
    for (int k = first; k < THREAD_WORDS; k++) {
        dword sum = two_sum(s->w[k], x);
        s->w[k] = sum.hi;
        x = sum.lo;
        if (k > 0 && is_zero(x))
            return;
    }
    add_to_team(me, term_of_real(x));
}

INLINE void add_number(team_member me, thread_sum *s, real x)
{
    if (any(beyond(x, LARGE_TERM)))
        add_to_team(me, term_of_real(x));
    else
        add_from_word(me, s, x, 0);
}

/* A product is exact in two words unless its low word could underflow. */
INLINE void add_product(team_member me, thread_sum *s, real x, real y)
{
    dword product = two_product(x, y);
    mask small =
        both(lt(abs(product.hi), POW2(EMIN + DIGITS + 1)), invert(either(is_zero(x), is_zero(y))));
    if (any(either(small, beyond(product.hi, LARGE_TERM)))) {
        add_to_team(me, product_term(term_of_real(x), term_of_real(y)));
    } else {
        add_from_word(me, s, product.hi, 0);
        add_from_word(me, s, product.lo, 1);
    }
}

/* Every thread of a group must call this. */
INLINE void finish_team_sum(team_member me, thread_sum s)
{
    UNROLL
    for (int k = 0; k < THREAD_WORDS; k++)
        if (k == 0 || !is_zero(s.w[k]))
            add_to_team(me, term_of_real(s.w[k]));
    LB_BARRIER;
}

/* How a team of threads makes one exact sum, in a single pass and with no f64 for f32 data.

   Each thread adds its terms to an expansion of a few floats, in registers, and what does not fit
   there goes to the team's limbs, as in Collange, Defour, Graillat and Iakymchuk's ExBLAS. On
   ordinary data that happens only at the end. */
#pragma once

#define LB_SUM_LIMBS PICK(NARROW_LIMBS, WIDE_LIMBS)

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
    int spacing;           /* between the threads of neighbouring ranks */
} team_member;

/* Every thread of a group must call this. `teams` is a power of two. */
INLINE team_member join_team(int teams, int interleaved, LB_LOCAL unsigned *shared)
{
    team_member me;
    me.ranks = LB_SUM_GROUP / teams;
    me.spacing = interleaved ? teams : 1;
    me.team = interleaved ? LB_THREAD & (teams - 1) : LB_THREAD * teams / LB_SUM_GROUP;
    me.rank = LB_THREAD / me.spacing & (me.ranks - 1);
    me.words = shared + me.team * TEAM_WORDS;
    for (int k = me.rank; k < TEAM_WORDS; k += me.ranks)
        me.words[k] = 0;
    LB_BARRIER;
    return me;
}

/* It is a macro so that the limb may be in any address space. */
#define ADD_TO_LIMB(limb, digit)                                            \
    do {                                                                    \
        unsigned low = (unsigned)(digit), high = (unsigned)((digit) >> 32); \
        high += low && LB_ATOMIC_ADD(limb, low) + low < low;                \
        if (high)                                                           \
            LB_ATOMIC_ADD((limb) + 1, high);                                \
    } while (0)

INLINE void add_to_limbs(LB_LOCAL unsigned *words, exact_term t)
{
    lb_i64 digit[TERM_DIGITS];
    int first = cut_into_digits(t, lowest_weight(!F32), digit);
    LB_UNROLL_LONG
    for (int k = 0; k < TERM_DIGITS; k++)
        ADD_TO_LIMB(words + 2 * (first + k), digit[k]);
    LB_ATOMIC_OR(words + SEEN_WORD, t.seen);
}

INLINE exact_term term_of_real(real x) { return term_of(bits(x), OWN_FORMAT); }

RARE void spill_number(LB_LOCAL unsigned *words, real x) { add_to_limbs(words, term_of_real(x)); }

RARE void spill_product(LB_LOCAL unsigned *words, real x, real y)
{
    add_to_limbs(words, product_term(term_of_real(x), term_of_real(y)));
}

/* These three come after a barrier. */
INLINE lb_i64 team_limb(team_member me, int k)
{
    return (lb_i64)((lb_u64_)me.words[2 * k + 1] << 32 | me.words[2 * k]);
}

INLINE void read_team_sum(team_member me, exact_sum *s)
{
    exact_clear(s, !F32);
    for (int k = 0; k < MOST_LIMBS; k++)
        s->limb[k] = team_limb(me, k);
    s->seen = me.words[SEEN_WORD];
}

INLINE real rounded_team_sum(team_member me)
{
    exact_sum s;
    read_team_sum(me, &s);
    return from_bits((word)exact_result(&s, LB_SUM, 0, OWN_FORMAT));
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

/* A team's terms under this size cannot make its words overflow. */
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
    spill_number(me.words, x);
}

INLINE void add_number(team_member me, thread_sum *s, real x)
{
    if (any(beyond(x, LARGE_TERM)))
        spill_number(me.words, x);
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
        spill_product(me.words, x, y);
    } else {
        add_from_word(me, s, product.hi, 0);
        add_from_word(me, s, product.lo, 1);
    }
}

/* Every thread of a group must call this. Atomics on one address take turns, so a team's threads
   in each warp first gather their words in one of them. */
INLINE void finish_team_sum(team_member me, thread_sum s, LB_LOCAL thread_sum *board)
{
    const int in_warp = me.ranks * me.spacing < LB_WARP ? me.ranks : LB_WARP / me.spacing;
    const int place = me.rank & (in_warp - 1);
    for (int gap = in_warp / 2; gap > 0; gap /= 2) {
        thread_sum other = s;
        LB_SHUFFLE(other, (LB_THREAD ^ gap * me.spacing) % LB_WARP, board);
        UNROLL
        for (int k = 0; k < THREAD_WORDS; k++)
            if (place < gap && (k == 0 || !is_zero(other.w[k])))
                add_from_word(me, &s, other.w[k], k);
    }
    UNROLL
    for (int k = 0; k < THREAD_WORDS; k++)
        if (place == 0 && (k == 0 ? bits(s.w[0]) != SIGN_BIT : !is_zero(s.w[k])))
            spill_number(me.words, s.w[k]);
    LB_BARRIER;
}

/* Adds a team's sum to the one in the workspace. Each limb first passes its upper word to the next,
   so that there is room for every share. */
INLINE void hand_in(team_member me, LB_GLOBAL unsigned *total)
{
    for (int k = me.rank; k < MOST_LIMBS; k += me.ranks) {
        lb_i64 limb = team_limb(me, k), carry = k > 0 ? team_limb(me, k - 1) >> 32 : 0;
        lb_i64 digit = (k < MOST_LIMBS - 1 ? limb & DIGIT_MASK : limb) + carry;
        ADD_TO_LIMB(total + 2 * k, digit);
    }
    if (me.rank == 0)
        LB_ATOMIC_OR(total + SEEN_WORD, me.words[SEEN_WORD]);
}

INLINE void take_back(team_member me, LB_GLOBAL const unsigned *total)
{
    for (int k = me.rank; k < TEAM_WORDS; k += me.ranks)
        me.words[k] = total[k];
}

/* How the library's threads behave in someone else's process. This program stands in for
   pthread_create, so that it can count the threads, refuse them, or let them do all the work. */
#include "helpers/systems.h"

#include <dlfcn.h>
#include <errno.h>
#include <fenv.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/wait.h>
#include <unistd.h>

/* On the scalar back end, any processor takes long enough over N elements to use a few threads. */
enum { N = (1 << 21) + 3 };

static atomic_int started, refused, unblocked;
static atomic_int allowed = 1 << 30; /* how many more threads may start */
static atomic_bool head_start;       /* the caller is held back while the new thread works */

int pthread_create(pthread_t *restrict thread, const pthread_attr_t *restrict attr,
                   void *(*start_routine)(void *), void *restrict arg)
{
    if (allowed-- <= 0) {
        refused++;
        return EAGAIN;
    }
    sigset_t inherited;
    pthread_sigmask(SIG_BLOCK, NULL, &inherited);
    unblocked += !sigismember(&inherited, SIGINT) || sigismember(&inherited, SIGSEGV);
    started++;
    int code = ((__typeof__(pthread_create) *)dlsym(RTLD_NEXT, "pthread_create"))(
        thread, attr, start_routine, arg);
    if (head_start)
        usleep(200000);
    return code;
}

static float x[N], y[N];

/* Solves for a batch of `count` systems of order n, each with nrhs right-hand sides. */
static uint64_t solve(int64_t n, int64_t nrhs, int64_t count)
{
    return lb_trsm_batch_f32(LB_COL_MAJOR, LB_LEFT, LB_LOWER, LB_NO_TRANS, LB_UNIT, n, nrhs, 1, x,
                             n, n * n, y, n, n * nrhs, count);
}

/* A hash of the results of a large array call and sum, and of a solve that is shared in each way:
   by right-hand sides, by small systems in lanes, and by large systems. */
static uint64_t work_on(int threads)
{
    lb_set_threads(threads);
    struct random r = {17};
    for (size_t i = 0; i < N; i++)
        x[i] = (float)draw_real(&r, 0, 0.01);
    lb_set_backend("scalar");
    lb_cos_f32_array(N, x, y);
    for (int i = 0; lb_available_backend(i); i++)
        lb_set_backend(lb_available_backend(i));
    uint64_t hash =
        solve(300, 300, 1) + solve(200, 200, 2) + solve(7, 2, 30001) + solve(130, 20, 41);
    hash += (single_pun){.value = lb_sum_f32(N, x)}.bits;
    for (size_t i = 0; i < N; i++)
        hash = mix(hash + get_part(&type_f32, y, i));
    return hash;
}

/* The kernel may list a thread for a moment after it has been joined. */
static long running_threads(void)
{
    long count = 0;
    for (int tries = 0; tries < 200 && count != 1; tries++, usleep(5000)) {
        char *status = read_text("/proc/self/status", 1 << 16);
        count = strtol(strstr(status, "Threads:") + strlen("Threads:"), NULL, 10);
        free(status);
    }
    return count;
}

TEST(only_large_calls_start_threads_and_none_outlives_its_call)
{
    uint64_t expected = work_on(1);
    lb_set_threads(3);
    lb_cos_f32_array(10000, x, y);
    assert_int_equal(started, 0);
    assert_int_equal(work_on(3), expected);
    assert_int_equal(started, 5 * 2 + 1);
    assert_int_equal(running_threads(), 1);
    assert_int_equal(work_on(LB_MAX_THREADS), expected);
}

TEST(the_programs_signals_never_land_on_our_threads)
{
    sigset_t after;
    work_on(4);
    pthread_sigmask(SIG_BLOCK, NULL, &after);
    assert_int_equal(unblocked, 0);
    assert_false(sigismember(&after, SIGINT));
}

TEST(a_forked_child_can_use_threads)
{
    uint64_t expected = work_on(2);
    pid_t child = fork();
    if (!child) {
        alarm(20);
        _exit(work_on(2) != expected);
    }
    int status = -1;
    waitpid(child, &status, 0);
    assert_int_equal(status, 0);
}

TEST(the_work_of_threads_that_cannot_start_is_done_by_the_rest)
{
    uint64_t expected = work_on(1);
    for (int most = 0; most < 4; most++) {
        allowed = most;
        refused = 0;
        assert_int_equal(work_on(7), expected);
        assert_true(refused > 0);
    }
    allowed = 1 << 30;
}

TEST(flags_raised_on_another_thread_reach_the_caller)
{
    memset(x, 0, sizeof x);
    x[N - 1] = 1e30F;
    lb_set_backend("scalar");
    lb_set_threads(2);
    feclearexcept(FE_ALL_EXCEPT);
    head_start = true;
    fesetround(FE_UPWARD); /* which the call has to change, and change back */
    lb_mul_f32_array(N, x, x, y);
    fesetround(FE_TONEAREST);
    head_start = false;
    assert_int_equal(fetestexcept(FE_ALL_EXCEPT & ~FE_INEXACT), FE_OVERFLOW);
}

static void *work_while_cancelled(void *hash)
{
    pthread_cancel(pthread_self());
    *(uint64_t *)hash = work_on(8);
    return hash;
}

TEST(a_call_is_not_cancelled_halfway)
{
    uint64_t hash = 0;
    pthread_t caller = 0;
    assert_false(pthread_create(&caller, NULL, work_while_cancelled, &hash));
    pthread_join(caller, NULL);
    assert_int_equal(hash, work_on(1));
}

static void *read_threads(void *count)
{
    *(int *)count = lb_threads();
    return count;
}

TEST(a_thread_may_have_a_limit_of_its_own)
{
    int elsewhere = 0;
    pthread_t other = 0;
    assert_int_equal(lb_set_local_threads(1), LB_SUCCESS);
    started = 0;
    work_on(8);
    assert_int_equal(started, 0);
    assert_false(pthread_create(&other, NULL, read_threads, &elsewhere));
    pthread_join(other, NULL);
    assert_int_equal(elsewhere, 8);
    assert_int_equal(lb_set_local_threads(-1), LB_BAD_THREAD_COUNT);
    assert_int_equal(lb_set_local_threads(0), LB_SUCCESS);
    assert_int_equal(lb_threads(), 8);
}

RUN_TESTS(cmocka_unit_test(only_large_calls_start_threads_and_none_outlives_its_call),
          cmocka_unit_test(the_programs_signals_never_land_on_our_threads),
          cmocka_unit_test(a_forked_child_can_use_threads),
          cmocka_unit_test(the_work_of_threads_that_cannot_start_is_done_by_the_rest),
          cmocka_unit_test(flags_raised_on_another_thread_reach_the_caller),
          cmocka_unit_test(a_call_is_not_cancelled_halfway),
          cmocka_unit_test(a_thread_may_have_a_limit_of_its_own))

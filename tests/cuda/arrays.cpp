/* Every array call of liblastbit_cuda against the CPU's, at odd lengths and alignments, and in
   place. The arguments name the calls, as lb_exp_f32 does, and the default is all. */
#include <random>
#include <type_traits>
#include <utility>
#include <vector>

#include <lastbit/lastbit.h>

#include "helpers/cuda_support.h"

constexpr size_t span = 1 << 20; /* bytes for each array */

/* Numbers of any bits at all take turns with numbers within a few binades of 1. */
static std::vector<uint64_t> random_words(int bits)
{
    std::mt19937_64 random(1); /* NOLINT(cert-msc32-c,cert-msc51-cpp) */
    const uint64_t keep = bits == 32 ? 0x81ffffff81ffffff : 0x803fffffffffffff;
    const uint64_t near_one = bits == 32 ? 0x3f0000003f000000 : 0x3fe0000000000000;
    std::vector<uint64_t> words(4 * span / 8);
    for (size_t i = 0; i < words.size(); i++)
        words[i] = i & 64 ? random() : (random() & keep) + near_one;
    return words;
}

/* The arrays lie one after another, each shifted by some elements. In place, the first output is
   the first input, if their elements are of one size. */
template <class... T, class Call, size_t... k>
static void call_at(uint64_t *start, size_t shift, bool in_place, Call call,
                    std::index_sequence<k...>)
{
    constexpr size_t sizes[] = {sizeof(T)...}, inputs = (size_t{std::is_const_v<T>} + ...);
    in_place = in_place && sizes[0] == sizes[inputs];
    call(reinterpret_cast<T *>(start + (in_place && k == inputs ? 0 : k) * span / 8) + shift...);
}

static int passed, failed, word_count;
static char **given_words;

static void tally(const char *name, bool same)
{
    (same ? passed : failed)++;
    if (!same)
        std::printf("%s differs from the CPU's\n", name);
}

template <class... T>
static void check(const char *name, int bits, void (*on_cpu)(size_t, T *...),
                  lb_status (*on_gpu)(lb_cuda_stream, size_t, T *...))
{
    if (!is_chosen(name, word_count, given_words))
        return;
    bool same = true;
    for (size_t shift : {0U, 1U}) {
        size_t n = shift ? 4099 : 65531;
        std::vector<uint64_t> words = random_words(bits);
        uint64_t *device = on_device(words.size(), words.data());
        call_at<T...>(
            device, shift, shift != 0, [&](T *...p) { succeeds(on_gpu(nullptr, n, p...)); },
            std::index_sequence_for<T...>{});
        call_at<T...>(
            words.data(), shift, shift != 0, [&](T *...p) { on_cpu(n, p...); },
            std::index_sequence_for<T...>{});
        same = same && on_host(words.size(), device) == words;
        must(cudaFree(device));
    }
    tally(name, same);
}

/* A long array of 16-bit numbers goes through a table. This one is in place, and has a tail. */
static void check_table()
{
    std::vector<uint16_t> patterns((1 << 23) + 4099);
    for (size_t i = 0; i < patterns.size(); i++)
        patterns[i] = uint16_t(i * 40503 + (i >> 16));
    uint16_t *device = on_device(patterns.size(), patterns.data());
    auto *there = reinterpret_cast<lb_f16 *>(device),
         *here = reinterpret_cast<lb_f16 *>(patterns.data());
    succeeds(lb_cuda_erf_f16_array(nullptr, patterns.size(), there, there));
    lb_erf_f16_array(patterns.size(), here, here);
    tally("a table", on_host(patterns.size(), device) == patterns);
    must(cudaFree(device));
}

int main(int count, char **words)
{
    std::puts(first_gpu().name);
    word_count = count;
    given_words = words;
#include "tests/cuda_checks.inc"
    if (is_chosen("table", count, words))
        check_table();
    std::printf("%d passed, %d failed\n", passed, failed);
    return failed || !passed;
}

/* <lastbit/lastbit.hpp> as a user's compiler sees it: test_headers.py builds this. */
#include <algorithm>
#include <iostream>
#include <sstream>
#include <unordered_set>
#include <vector>

#include "helpers/class_checks.h"

template <class T> static int failing_host_line(int digits)
{
    static_assert(sizeof(T) == 2 && std::is_trivial<T>::value && std::is_standard_layout<T>::value,
                  "");
    using limits = std::numeric_limits<const T>;
    static_assert(limits::is_specialized && limits::radix == 2 && limits::max().bits > 0, "");
    CHECK(std::max(limits::digits, 0) == digits && limits::is_iec559 == (digits == 11));

    std::vector<T> x = {9, -1.0, 0.25F, 4};
    std::sort(x.begin(), x.end());
    CHECK(x[0] == -1 && x[3] == 9 && std::min(x[2], x[1]) == 0.25);
    lb_sqrt_array(3, &x[1], &x[1]);
    std::ostringstream text;
    text << x[1] << ' ' << std::showpos << x[3];
    CHECK(text.str() == "0.5 +3");
    CHECK((std::unordered_set<T>{0.0, -0.0, 1, 1.0F, -1}.size() == 3));

    using std::exp;
    IS(T, exp(x[1]), T(lb_exp(x[1])));
    IS(T, silu(x[3]), T(lb_silu(x[3])));
    using std::ldexp;
    IS(float, ldexp(x[3], 20), 3145728.0F);
    return failing_line<T>(3);
}

static_assert(sizeof(lastbit::e4m3) == 1 && std::numeric_limits<lastbit::e5m2>::digits == 3, "");

int main()
{
    const int bf16 = failing_host_line<lastbit::bfloat16>(8),
              f16 = failing_host_line<lastbit::float16>(11);
    const int e4m3 = failing_fp8_line<lastbit::e4m3>(3), e5m2 = failing_fp8_line<lastbit::e5m2>(3);
    std::cout << "failing lines: " << bf16 << " in bf16, " << f16 << " in f16, " << e4m3
              << " in e4m3, " << e5m2 << " in e5m2\n";
    return bf16 != 0 || f16 != 0 || e4m3 != 0 || e5m2 != 0;
}

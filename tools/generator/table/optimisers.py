"""The steps of optimisers."""

from ..rows import REAL, Kernel, Operation, Program

ADAM = Program("adam", "adam_launch", ("f32", "f64"), (Kernel("adam", "adam", "LB_ADAM_GROUP"),))

ROWS = (
    Operation(
        21,
        "adam",
        "gradient(n) factors(f):wide -> weights(n) mean(n) square(n) peak?(n)",
        REAL,
        "a step of Adam in place. The factors are shrink, rate, correction, epsilon and skip",
        ADAM,
        nanoseconds="0.25 * bytes * n + 20",
        attributes="beta1:real beta2:real decay:real maximise:flag",
        requires="f == 5 && beta1 >= 0 && beta1 < 1 && beta2 >= 0 && beta2 < 1",
        updates="weights mean square peak",
        cuts="n/1024",
        any_address=True,
        has_form=True,
    ),
)

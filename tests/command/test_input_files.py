"""Each file gives the clean file's result, or a message that names the cause."""

import pytest

REALS = "1.5\n-2\n0.1\n3e10\n"
PAIRS = "1.5 -2\n0.1 3e10\n"
COMPLEX = "0.5 12\n7 -3.5\n2 1\n"


def result(shell, function, content):
    return shell.json(f"ulp {function} --inputs", shell.write("numbers.csv", content))


@pytest.mark.parametrize("function", ["hypot f64", "atan f64"])
@pytest.mark.parametrize(
    "content",
    [
        "\ufeffa,b\r\n1.5,-2\r\n\r\n0.1,3E+10",
        'My inputs, 2026\r"1.5";"-2"\r"0.1";"3e10"\r;\r',
        "# exported\n1.5\t\u22122  # first\n+.1\u00a030000000000\n",
        "[[1.5, -2.],\n [0x1.999999999999ap-4, 3e10]]",
        "array([[ 1.5e+00, -2.0e+00],\n       [ 1.0e-01,  3.0e+10]], dtype=float32)",
        "array([1.5, -2.,\n       0.1, 3e10])",
        "tensor([[1.5, -2.],\n        [0.1, 3e10]], dtype=torch.float64)",
        "[np.float64(1.5), np.float64(-2.0),\n np.float64(0.1), np.float64(3e10)]",
        ",x,y\n0,1.5,-2.0\n1,0.1,30000000000.0\n",
        ",0,1\n0,1.5,-2.0\n1,0.1,30000000000.0\n",
        "\tx\ty\nfirst\t1.5\t-2\nsecond\t0.1\t3e10\n",
        '"","x","y"\n"1",1.5,-2\n"b, c",0.1,3e+10\n',
        ",x,y\n,1.5,-2\n,0.1,3e10\n",
        "[1]  1.5e+00 -2.0e+00\n[3]  1.0e-01  3.0e+10\n",
        "     [,1]   [,2]\n[1,]  1.5 -2e+00\n[2,]  0.1  3e+10\n",
        "c(1.5, -2,\n0.1, 3e+10)",
        "  1.5D+00 -0.2D+01\n  1d-1 3.D10\n",
        "2\u00d72 Matrix{Float32}:\n 1.5f0 -2.0f0\n 1.0f-1 3.0f10\n",
        "x =\n\n  1.5 -2\n  0.1 3e10\n",
        "\u03b8,\u03c6\n1.5,-2\n0.1,3e10\n",
        "x[0] x[1] in [0, 1]\n1.5 -2\n0.1 3e10\n",
    ],
)
def test_real_numbers_as_people_save_them(shell, function, content):
    clean = result(shell, function, PAIRS if function == "hypot f64" else REALS)
    assert clean["evaluations"] == (2 if function == "hypot f64" else 4)
    assert result(shell, function, content) == clean


@pytest.mark.parametrize(
    "content",
    [
        "[0.5+12.j 7.  -3.5j 2.  +1.j ]",
        "array([0.5+12.j , 7.  -3.5j,\n       2.  +1.j ], dtype=complex64)",
        " (5.0e-01+1.2e+01j)\n (7.0e+00+-3.5e+00j)\n (2.0e+00+1.0e+00j)\n",
        ",z\n0,(0.5+12j)\n1,(7-3.5j)\n2,(2+1j)\n",
        "[1] 0.5+12.0i 7.0- 3.5i 2.0+ 1.0i\n",
        "3-element Vector{ComplexF32}:\n 0.5f0 + 12.0f0im\n 7.0f0 - 3.5f0im\n 2.0f0 + 1.0f0im\n",
        "z =\n\n   0.5000 +12.0000i   7.0000 - 3.5000i   2.0000 +  1.0000i\n",
        " (0.5D0,12.0D0) (7.0D0,-3.5D0)\n (2.0D0,1.0D0)\n",
    ],
)
def test_complex_numbers_as_people_save_them(shell, content):
    assert result(shell, "sqrt cf64", content) == result(shell, "sqrt cf64", COMPLEX)


@pytest.mark.parametrize(
    "function, content, clean",
    [
        ("atan f64", "[[1]\n [2]]\n[3] [4]\n[5]\n", "1\n2\n3\n4\n5\n"),
        ("atan f64", "1 10 100\n2 20 200\n", "1\n10\n100\n2\n20\n200\n"),
        ("atan f64", ",0\n,1.5\n", "0\n1.5\n"),
        ("pow f64", "n,x\n1,2.5\n2,3.5\n", "1 2.5\n2 3.5\n"),
        ("div cf64", "1 2 -3j\n", "1 2 0 -3\n"),
    ],
)
def test_numbers_that_only_look_like_labels_or_padding(shell, function, content, clean):
    assert result(shell, function, content) == result(shell, function, clean)


@pytest.mark.parametrize(
    "function, content, cause",
    [
        ("exp f32", "1\n2\nthree\n", "line 3: cannot read 'three'"),
        ("exp f32", "1\r\n2,5\r\n", "line 2: a comma"),
        ("exp f32", "1,234.5\n", "line 1: a comma"),
        ("exp f32", "1.234,5\n", "line 1: a comma"),
        ("exp f32", "1'234.5\n", "line 1: a comma or other mark"),
        ("exp f32", "1\u00a0234.5\n", "line 1: a comma or other mark"),
        ("exp f32", '"";"x"\n"1";1,5\n', "line 2: a comma"),
        ("exp f32", "1x\n2\n", "line 1: cannot read '1x'"),
        ("exp f32", "\u20131.5\n2\n", "line 1: cannot read '\u20131.5'"),
        ("exp f32", "x\n", "no numbers"),
        ("exp f32", "1\n".encode("utf-16"), "UTF-8"),
        ("exp f32", "x = [1.5, 2.5,\n     3.5]\n", "line 1: cannot read 'x'"),
        ("exp f32", "[1] NA 1.5\n[3] 2.5\n", "line 1: cannot read 'NA'"),
        ("exp f32", "array([0., 1., ..., 8., 9.])", "line 1: '...' stands for numbers"),
        ("exp f32", "x =\n   1.0e+03 *\n   1.5\n", "line 2: cannot read '*'"),
        ("exp f32", "1.5,#N/A,2.5\n", "line 1: cannot read '#N/A'"),
        ("exp f32", "x\n#DIV/0!\n2.5\n", "line 2: cannot read '#DIV/0!'"),
        ("exp f32", "x\nNA\n2.5\n", "line 2: cannot read 'NA'"),
        ("exp f32", ",x\n0,\n1,2.5\n", "line 2: a cell is empty"),
        ("exp f32", 'x\n""\n2.5\n', "line 2: a cell is empty"),
        ("exp f32", "1.#INF\n", "line 1: cannot read '1.#INF'"),
        ("exp f32", " - 1.5\n", "line 1: cannot read '-'"),
        ("exp f32", "     x\n3  1.5\n7  2.5\n", "line 2: the first column could be row labels"),
        ("exp f32", "     0\n0  1.5\n1  2.5\n", "line 2: the first column could be row labels"),
        ("exp f32", '"x"\n"1" 15\n"2" 25\n', "line 2: the first column could be row labels"),
        ("exp f32", ",x\n0.5,1.5\n", "line 2: the first column has no heading"),
        ("pow f32", "1 2\n3\n", "line 2: has 1 number"),
        ("exp cf32", "[1, 2, 3j]", "line 1: real and complex numbers are mixed"),
        ("div cf32", "1 2+3j 4", "line 1: real and complex numbers are mixed"),
    ],
)
def test_the_line_is_named(shell, function, content, cause):
    shell.refused(f"ulp {function} --inputs {shell.write('bad.txt', content)}", cause)

"""torch.linalg inside exact(). test_op_db.py compares its numbers with PyTorch's, and
test_families.py has its hash."""

import math
import sys

import mpmath
import pytest
import torch
from torch import linalg
from torch.autograd import gradcheck, gradgradcheck
from torch.utils._pytree import tree_leaves

from helpers.linear_algebra import CALLS, matrices, needs_lapack, results, tall
from helpers.manual import check_examples
from helpers.torch_checks import assert_bits
from lastbit.torch import InexactError, _lapack, exact

pytestmark = needs_lapack

each_call = pytest.mark.parametrize("name", CALLS)
real_and_complex = pytest.mark.parametrize("dtype", [torch.float32, torch.complex128], ids=str)
WITHOUT_GRADIENT = ("ldl", "hermitian ldl", "complete qr", "geqrf", "householder_product", "ormqr")


def assert_all_bits(found, expected):
    for x, y in zip(found, expected, strict=True):
        assert_bits(x.resolve_neg(), y.resolve_neg())


def with_gradient(name, a, b):
    a = a.detach().requires_grad_(name not in WITHOUT_GRADIENT)
    found = results(name, a, b)
    sizes = [x.abs().sum() for x in found if x.requires_grad]
    return [*found, *(torch.autograd.grad(sizes, a) if sizes else [])]


def spread_out(x):
    return torch.stack([x, x], -1)[..., 1]


@each_call
@real_and_complex
def test_a_result_depends_on_its_own_numbers_alone(name, dtype):
    a, b = matrices(2, 3, 5, 5, dtype=dtype)
    a[0] *= 16
    layouts = [
        spread_out,
        lambda x: x.mT.contiguous().mT,
        lambda x: x.conj().resolve_conj().conj(),
        lambda x: torch._neg_view(-x),
    ]
    with exact():
        whole = with_gradient(name, a, b)
        for layout in layouts:
            assert_all_bits(with_gradient(name, layout(a), layout(b)), whole)
        alone = with_gradient(name, a[1], b[1])
        assert_all_bits(alone, [x[1] if x.numel() else x for x in whole])
        with torch.inference_mode():
            found = results(name, a, b)
        assert_all_bits(found, whole[: len(found)])


@each_call
@pytest.mark.parametrize("shape", [(2, 4, 4), (1, 1), (0, 3, 3), (2, 0, 0)], ids=str)
def test_results_have_pytorchs_shapes_and_strides(name, shape):
    a, b = matrices(2, *shape, dtype=torch.complex64)
    with exact():
        ours = results(name, a, b)
    for x, y in zip(ours, results(name, a, b), strict=True):
        assert (x.shape, x.dtype) == (y.shape, y.dtype)
        assert x.numel() <= 1 or x.stride() == y.stride()


def test_out_is_resized_by_columns_and_may_have_any_strides():
    a = matrices(2, 4, 4)
    with exact():
        for call in (linalg.qr, linalg.svd, linalg.eigh, linalg.inv_ex, linalg.lu_factor):
            right = call(a)
            empty = tuple(x.new_empty(0) for x in right)
            for out in (empty, tuple(spread_out(torch.zeros_like(x)) for x in right)):
                call(a, out=out)
                assert_all_bits(out, right)
            assert [x.stride() for x in empty] == [x.stride() for x in right]
        right = linalg.inv(a)
        assert_bits(linalg.inv(a, out=a), right)
        rank = torch.empty(0, dtype=torch.int32)
        linalg.matrix_rank(a, out=rank)
        assert rank.tolist() == [4, 4]


@pytest.mark.parametrize("name", ["solve", "eigh", "eig", "svd", "tall gelsd"])
def test_threads_share_a_batch(name):
    a, b = matrices(2, 400, 4, 4, dtype=torch.float32)
    with exact():
        alone = results(name, a, b)
        torch.set_num_threads(3)
        assert_all_bits(results(name, a, b), alone)


def test_flushing_subnormals_changes_nothing():
    a = matrices(4, 4, dtype=torch.float32) * 2.0**-130
    with exact():
        right = [*linalg.qr(a), *linalg.lu_factor_ex(a)]
        torch.set_flush_denormal(True)
        try:
            found = [*linalg.qr(a), *linalg.lu_factor_ex(a)]
        finally:
            torch.set_flush_denormal(False)
    assert right[1].count_nonzero() == 10
    assert_all_bits(found, right)


def test_operands_broadcast():
    a, b = matrices(2, 1, 4, 4), matrices(1, 3, 4, 2, seed=1)
    calls = [linalg.solve, lambda a, b: linalg.lstsq(tall(a), b, driver="gelsd")]
    for call in calls:
        with exact():
            ours, last = tree_leaves(call(a, b)), tree_leaves(call(a[1, 0], b[0, 2]))
        torch.testing.assert_close(ours, tree_leaves(call(a, b)))
        assert_all_bits([x[1, -1] for x in ours], last)
    with exact():  # PyTorch's own kernel would read out of bounds.
        ours = linalg.ldl_solve(*linalg.ldl_factor(hermitian(a)), b)
    torch.testing.assert_close(ours, linalg.solve(hermitian(a), b))


def hermitian(a):
    return a + a.mH


def lengths(found):
    """They are the same whatever a vector's phase."""
    return tuple(x.abs() for x in found)


SMOOTH = {
    "solve": lambda a: linalg.solve(a, a.mT),
    "inv": linalg.inv,
    "det": linalg.det,
    "slogdet": linalg.slogdet,
    "lu": lambda a: linalg.lu(a)[1:],
    "qr": linalg.qr,
    "householder_product": lambda a: linalg.householder_product(a, a[0, :2]),
    "ormqr": lambda a: torch.ormqr(a, a[0], a),
    "eigh": lambda a: lengths(linalg.eigh(hermitian(a))),
    "eig": lambda a: lengths(linalg.eig(a)),
    "svd": lambda a: lengths(linalg.svd(a)),
    "lstsq": lambda a: linalg.lstsq(a[:, :2], a[:, 2:], driver="gelsd")[:2],
    "pinv": lambda a: linalg.pinv(tall(a)),
    "matrix_exp": linalg.matrix_exp,
    "matrix_sqrth": lambda a: linalg.matrix_sqrth(a @ a.mH),
    "polar": linalg.polar,
}


@pytest.mark.parametrize("name", SMOOTH)
@pytest.mark.parametrize("dtype", [torch.float64, torch.complex128], ids=str)
def test_gradients_agree_with_differences(name, dtype):
    a = matrices(3, 3, dtype=dtype).requires_grad_()
    with exact():
        assert gradcheck(SMOOTH[name], a, check_forward_ad=name != "ormqr", fast_mode=True)
        assert dtype.is_complex or gradgradcheck(SMOOTH[name], a, fast_mode=True)


def test_a_determinants_gradient_under_transforms():
    a = matrices(3, 4, 4)
    right = linalg.det(a)[:, None, None] * linalg.inv(a).mT
    with exact():
        found = [
            torch.func.vmap(torch.func.grad(linalg.det))(a),
            torch.func.grad(lambda x: torch.func.vmap(torch.det)(x).sum())(a),
            torch.func.grad(lambda x: torch.ops.aten._linalg_det(x)[0].sum())(a),
        ]
    for gradient in found:
        torch.testing.assert_close(gradient, right)


def test_a_determinant_need_not_overflow_on_the_way():
    with exact():
        assert linalg.det(torch.tensor([2.0**100, 2.0**100, 2.0**-100]).diag()) == 2.0**100


def exponential(a):
    with mpmath.workprec(300):
        found = mpmath.expm(mpmath.matrix(a.tolist()))
        return torch.tensor([[complex(x) for x in row] for row in found.tolist()], dtype=a.dtype)


@pytest.mark.parametrize(
    "a",
    [
        *(matrices(4, 4, dtype=torch.complex128) * scale for scale in (2.0**-30, 0.4, 1, 8)),
        [[-49, 24], [-64, 31]],  # Moler and Van Loan's, on which the plain series fails
        [[1, 1e12], [0, -1]],  # whose norm alone would ask for 40 squarings
        [[-1e9, 0], [1e9, -1]],  # a stiff decay
        [[-300, 1], [1, -310]],
        [[-1e200, 1], [0, -1e200]],
    ],
)
def test_the_exponential_is_near_mpmaths(a):
    a = torch.as_tensor(a, dtype=torch.complex128)
    with exact():
        found = linalg.matrix_exp(a)
    right = exponential(a) if a.abs().max() < 1e100 else torch.zeros_like(a)
    assert (found - right).abs().max() <= 2.0**-44 * right.abs().max()


def test_a_singular_member_has_its_own_info():
    a = matrices(3, 4, 4)
    a[1, :, 2] = 0
    with exact():
        for info in (linalg.inv_ex(a)[1], linalg.solve_ex(a, a)[1], linalg.lu_factor_ex(a)[2]):
            assert info.tolist() == [0, 3, 0]
        assert linalg.ldl_factor_ex(torch.zeros(2, 2)).info == 1
        assert linalg.det(a)[1] == 0 and linalg.slogdet(a).logabsdet[1] == -math.inf
        for call in (
            lambda: linalg.inv(a),
            lambda: linalg.inv_ex(a, check_errors=True),
            lambda: linalg.solve(a, a),
            lambda: linalg.solve_ex(a, a, check_errors=True),
            lambda: linalg.lstsq(a, a, driver="gels"),
        ):
            with pytest.raises(linalg.LinAlgError, match="Batch element 1"):
                call()
        with pytest.raises(RuntimeError, match=r"U\[3,3\] is zero"):
            linalg.lu_factor_ex(a, check_errors=True)
        with pytest.raises(RuntimeError, match="D has a zero"):
            linalg.ldl_factor_ex(torch.zeros(2, 2), check_errors=True)


@pytest.mark.parametrize("driver", ["gelsy", "gelss", "gelsd"])
def test_least_squares_finds_the_rank_and_the_shortest_solution(driver):
    with exact():
        found = linalg.lstsq(torch.ones(4, 2), torch.tensor([1.0, 2, 3, 6]), driver=driver)
        assert linalg.lstsq(torch.eye(3), torch.ones(3, 0), driver=driver).rank == 3
    assert found.rank == 1 and found.solution.tolist() == pytest.approx([1.5, 1.5])


def test_the_residuals_of_a_matrix_of_zeros():
    with exact():
        assert linalg.lstsq(torch.zeros(2, 1), torch.tensor([3.0, 4]), driver="gels")[1] == 25


@each_call
@real_and_complex
def test_what_is_not_finite_stays_in_its_member(name, dtype, capfd):
    """An iteration may refuse it. Every NaN that comes out is the positive one."""
    a, b = matrices(2, 2, 30, 30, dtype=dtype)
    with exact():
        right = results(name, a[1], b[1])
        for number in (-math.nan, math.inf, torch.finfo(dtype).max):
            a[0, 1, 0] = a[0, 0, 1] = number
            try:
                found = results(name, a, b)
            except RuntimeError as error:
                assert not math.isfinite(number) and "NaN" in str(error)
                continue
            assert_all_bits(
                *zip(
                    *((x[1], y) for x, y in zip(found, right, strict=True) if x.numel()),
                    strict=True,
                )
            )
            parts = [y for x in found for y in ((x.real, x.imag) if x.is_complex() else (x,))]
            assert not any(x.resolve_neg()[x.isnan()].signbit().any() for x in parts)
    assert capfd.readouterr() == ("", "")


def test_an_iteration_refuses_a_nan_and_makes_nans_of_an_infinity():
    a = matrices(2, 3, 3)
    with exact():
        for call in (linalg.eigvalsh, linalg.svdvals, lambda x: linalg.lstsq(x, x)[0]):
            a[1, 2, 0] = math.inf
            assert call(a)[1].isnan().all()
            a[1, 2, 0] = math.nan
            with pytest.raises(linalg.LinAlgError, match=r"Batch element 1.*NaN"):
                call(a)
        assert linalg.eigvalsh(a, "U").isfinite().all()
        with pytest.raises(RuntimeError, match="infs or NaNs"):
            linalg.eigvals(a)


@pytest.mark.parametrize("pivots", [[0, 2, 3], [1, 2, 4], [-1, -1, -1], [-2, 2, -2]])
def test_pivots_that_lead_out_of_the_matrix_are_refused(pivots):
    for solve in (linalg.lu_solve, linalg.ldl_solve):
        with exact(), pytest.raises(RuntimeError, match="pivot"):
            solve(torch.eye(3), torch.tensor(pivots, dtype=torch.int32), torch.ones(3, 1))


def test_a_side_beyond_32_bits_is_refused():
    endless = torch.ones(1).expand(1 << 31, 1)
    for call in (linalg.qr, linalg.svdvals, linalg.lu_factor, lambda a: linalg.lstsq(a, a)):
        with exact(), pytest.raises(RuntimeError, match="at most 2147483647"):
            call(endless)


def test_a_mistake_has_pytorchs_own_message():
    for call in (
        lambda: linalg.inv(torch.ones(5, 9)),
        lambda: linalg.solve(torch.eye(7), torch.ones(9, 2)),
        lambda: linalg.eigh(torch.eye(3).half()),
        lambda: linalg.lstsq(torch.eye(3), torch.eye(3), driver="gelsx"),
    ):
        with pytest.raises(RuntimeError) as theirs:
            call()
        with exact(), pytest.raises(theirs.type) as ours:
            call()
        assert str(ours.value) == str(theirs.value)


def test_without_the_package_the_error_names_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "lastbit_lapack", None)
    _lapack.library.cache_clear()
    a = matrices(3, 3)
    for name, call in {
        "linalg_qr": linalg.qr,
        "_linalg_det": linalg.det,
        "linalg_pinv": linalg.pinv,
    }.items():
        with exact(), pytest.raises(InexactError, match=f"{name} .*lastbit-lapack"):
            call(a)
        with exact(allow=[name]):
            found = call(a)
        torch.testing.assert_close(found, call(a))
    with exact():
        assert linalg.matrix_exp(torch.zeros(2, 2)).equal(torch.eye(2))


def test_what_pytorch_builds_on_them():
    a = matrices(30, 30)
    covariance = a @ a.T + torch.eye(30)
    with exact():
        rows = torch.nn.init.orthogonal_(torch.empty(3, 5))
        layers = [
            torch.nn.utils.parametrizations.orthogonal(torch.nn.Linear(4, 3), orthogonal_map=way)
            for way in ("matrix_exp", "cayley", "householder")
        ]
        for layer in layers:
            layer(torch.ones(4)).sum().backward()
        largest, _ = torch.lobpcg(covariance, 2)
        normal = torch.distributions.MultivariateNormal(a[0], precision_matrix=covariance)
        density = normal.log_prob(a[1])
    for x in (rows, *(layer.weight for layer in layers)):
        torch.testing.assert_close(x @ x.T, torch.eye(3))
    torch.testing.assert_close(largest, linalg.eigvalsh(covariance)[[-1, -2]])
    gap = a[1] - a[0]
    right = (covariance.logdet() - gap @ covariance @ gap - 30 * math.log(math.tau)) / 2
    torch.testing.assert_close(density, right)


def test_the_manuals_examples():
    check_examples("docs/linalg.md")

"""PyTorch's own table of operators, samples and bad arguments, inside exact() and outside.

Each operator must agree with PyTorch or raise InexactError. A seeded sample of the table runs by
default. LASTBIT_OP_DB=all runs the whole of it, and a number takes so many samples of each. With
pytest's -s, the counts are printed, and so is any operator of LACKING that was never refused.
"""

import collections
import os
import random
import warnings

import pytest
import torch
from torch.testing._internal.common_methods_invocations import op_db
from torch.testing._internal.common_utils import set_rng_seed
from torch.utils._pytree import tree_leaves, tree_map, tree_map_only

from helpers.linear_algebra import HAS_LAPACK
from lastbit.torch import InexactError, exact

TOLERANCES = {
    torch.float32: 3e-5,
    torch.float16: 4e-3,
    torch.bfloat16: 3e-2,
    torch.float64: 1e-11,
    torch.complex64: 3e-5,
    torch.complex128: 1e-11,
}

# The deliberate differences are these lists and `ignored_results`, and docs/torch.md tells of them.
RANDOM = """bernoulli cauchy exponential geometric log_normal multinomial normal normal.in_place
    normal.number_mean rand_like randn randn_like uniform nn.functional.alpha_dropout
    nn.functional.dropout nn.functional.dropout2d nn.functional.dropout3d
    nn.functional.feature_alpha_dropout.with_train nn.functional.rrelu"""
UNSET = "empty empty_like empty_permuted empty_strided new_empty new_empty_strided"
MASKED = "masked.log_softmax masked.softmax masked.softmin"  # A wholly masked row is not NaN.
WITH_STATISTICS = """_batch_norm_with_update _native_batch_norm_legit native_batch_norm
    native_group_norm native_layer_norm"""
TIED = "argsort kthvalue median mode msort nanmedian sort topk"

# In f32 only these may be refused, on some samples or on all. The rest that have samples all run.
LACKING = """igamma igammac nn.functional.linear_cross_entropy.chunked
    nn.functional.linear_cross_entropy.chunked_none sparse.mm.reduce sparse.sampled_addmm
    special.airy_ai special.bessel_j0 special.bessel_j1 special.bessel_y0 special.bessel_y1
    special.chebyshev_polynomial_t special.chebyshev_polynomial_u special.chebyshev_polynomial_v
    special.chebyshev_polynomial_w special.hermite_polynomial_h special.hermite_polynomial_he
    special.i0e special.i1e special.laguerre_polynomial_l special.legendre_polynomial_p
    special.modified_bessel_k0 special.modified_bessel_k1 special.scaled_modified_bessel_k0
    special.scaled_modified_bessel_k1 special.shifted_chebyshev_polynomial_t
    special.shifted_chebyshev_polynomial_u special.shifted_chebyshev_polynomial_v
    special.shifted_chebyshev_polynomial_w special.spherical_bessel_j0 special.zeta to_sparse
    torch.ops.aten._scaled_dot_product_flash_attention_for_cpu"""
RUNNING = 641
WITH_LAPACK = 47  # of those

WANTED = os.environ.get("LASTBIT_OP_DB")
OPS = {op.full_name: op for op in op_db}
CASES = [(name, t) for name, op in OPS.items() for t in TOLERANCES if op.supports_dtype(t, "cpu")]
CASES = CASES if WANTED else sorted(random.Random(28).sample(CASES, 300), key=str)


def samples_of(op, dtype, wants_gradient=False):
    """The table's own methods would spend most of the time in inspecting pytest's stack."""
    set_rng_seed(28)
    has_gradient = (
        wants_gradient and op.supports_autograd and dtype in op.supported_backward_dtypes("cpu")
    )
    samples = list(op.sample_inputs_func(op, "cpu", dtype, has_gradient))
    count = len(samples) if WANTED == "all" else min(len(samples), int(WANTED or 6))
    return random.Random(28).sample(samples, count)


def copy_of(x):
    """With the same strides and offset, which some operators read."""
    if x.layout != torch.strided:
        return x.detach().clone()
    whole = x.new_empty(0).set_(
        x.untyped_storage().clone(), x.storage_offset(), x.shape, x.stride()
    )
    return (whole.conj() if x.is_conj() else whole).requires_grad_(x.requires_grad)


def in_f64(x):
    if isinstance(x, torch.dtype) and x in TOLERANCES:
        return torch.promote_types(x, torch.float64)
    if isinstance(x, torch.Tensor) and x.dtype in TOLERANCES:
        return x.detach().to(in_f64(x.dtype)).requires_grad_(x.requires_grad)
    return x


def paired(left, right):
    """A sum of outer products, from which a phase that two columns share drops out."""
    k = min(left.shape[-1], right.shape[-1])
    return left[..., :k] * (1 + torch.arange(k) / max(k, 1)) @ right[..., :k].mH


def in_order(values, vectors=None):
    order = (values.real + values.imag / 1024).detach().argsort(-1)
    if vectors is None:
        return [values.gather(-1, order)]
    vectors = vectors.gather(-1, order[..., None, :].expand_as(vectors))
    return [values.gather(-1, order), paired(vectors, vectors)]


def of_svd(u, values, v):
    return [values, paired(u, v), (u.mH @ u).detach(), (v.mH @ v).detach()]


# The signs and phases of vectors are free, and so is the order of a general matrix's eigenvalues.
DEFINED = {
    "linalg.eig": in_order,
    "linalg.eigvals": in_order,
    "linalg.eigh": lambda values, vectors: [values, paired(vectors, vectors)],
    "linalg.svd": lambda u, values, vh: of_svd(u, values, vh.mH),
    "svd": of_svd,
    "svd_lowrank": of_svd,
    "pca_lowrank": of_svd,
}


def defined(op, results):
    leaves = tree_leaves(results)
    return DEFINED[op.full_name](*leaves) if op.full_name in DEFINED else leaves


def with_gradients(op, arguments, options):
    results = defined(op, op(*arguments, **options))
    inputs = [x for x in tree_leaves((arguments, options)) if getattr(x, "requires_grad", False)]
    ends = [y for y in results if getattr(y, "requires_grad", False) and y.layout == torch.strided]
    if not inputs or not ends:
        return results
    weights = [(torch.arange(y.numel()) % 3 + 1).view(y.shape).to(y.dtype) for y in ends]
    return [*results, *torch.autograd.grad(ends, inputs, weights, allow_unused=True)]


@torch.inference_mode()
def in_inference_mode(op, arguments, options):
    arguments, options = tree_map_only(torch.Tensor, torch.detach, (arguments, options))
    return defined(op, op(*arguments, **options))


@torch.no_grad()
def into_out(op, arguments, options):
    if not op.supports_out:
        return []
    out = tree_map_only(torch.Tensor, torch.empty_like, op(*arguments, **options))
    if op.full_name in WITH_STATISTICS.split():  # so that ours and PyTorch's get the same types
        out = tuple(y.to(arguments[0].dtype) for y in out)
    if op.full_name in ("fft.ihfft2", "fft.ihfftn"):  # PyTorch forgets `out` if there is one axis.
        out = op(*arguments, **options).clone()  # test_fourier.py checks ours.
    op(*arguments, **options, out=out)
    return defined(op, out)


@torch.no_grad()
def in_place(op, arguments, options):
    return tree_leaves(op.inplace_variant(*arguments, **options)) if op.inplace_variant else []


def same_draws(*shape, dtype, device):
    return (torch.randint(-1000, 1000, shape) / 512).to(device, dtype)


def outcome(way, op, given):
    """The results, or the exception."""
    torch.default_generator.manual_seed(28)
    try:
        return way(op, *tree_map_only(torch.Tensor, copy_of, given))
    except Exception as error:
        return error


def lacks_lapack(found):
    return not HAS_LAPACK and isinstance(found, InexactError) and "lastbit-lapack" in str(found)


def is_close(x, right, tolerance):
    """Beside the largest entry, since sums cancel."""
    x, right = (in_f64(y.detach().to_dense()).resolve_conj() for y in (x, right))
    if x.is_complex() != right.is_complex() or x.shape != right.shape:
        return torch.tensor(False)
    finite = right[right.isfinite()].abs()
    margin = tolerance * max(finite.max().item() if finite.numel() else 0, 1)
    return torch.isclose(x, right, tolerance, margin, equal_nan=True)


def check_results(ours, theirs, finer, given, ignored, inherent):
    """An entry may differ from PyTorch's if it agrees with what PyTorch finds in f64."""
    assert len(ours) == len(theirs)
    for place, (x, y) in enumerate(zip(ours, theirs, strict=True)):
        if not isinstance(y, torch.Tensor):
            assert x == y or (x != x and y != y)
            continue
        is_wider = place in ignored and (x.dtype, y.itemsize) == (torch.float32, 2)
        assert x.shape == y.shape and (x.dtype == y.dtype or is_wider), f"result {place}"
        if place in ignored or x.dtype == torch.complex32:
            continue
        if x.dtype not in TOLERANCES:
            assert x.to_dense().equal(y.to_dense()), f"result {place}: {x} is not {y}"
            continue
        tolerance = max(
            TOLERANCES.get(getattr(z, "dtype", None), 0) for z in [x, *tree_leaves(given)]
        )
        tolerance = max(tolerance, inherent)
        agrees = is_close(x, y, tolerance)
        if not agrees.all() and isinstance(better := finer(), list):
            agrees |= is_close(x, better[place].to(x.dtype), tolerance)
        assert agrees.all(), (
            f"result {place}: {x.to_dense()[~agrees]} is not {y.to_dense()[~agrees]}"
        )


def inherent_error(name, sample):
    """Samples of this operator may be nearly singular. The smallest eigenvalue is then uncertain by
    eps times the condition number, and the gradient has its cube."""
    if name != "linalg.pinv.hermitian" or not sample.input.numel():
        return 0
    sizes = torch.linalg.eigvalsh(in_f64(sample.input.detach())).abs()
    return 3 * torch.finfo(sample.input.dtype).eps * (sizes.amax(-1) / sizes.amin(-1)).max().item()


def ignored_results(name, sample, dtype):
    """The places of the results, and then of the gradients, whose numbers are not compared."""
    if name in f"{RANDOM} {UNSET}".split() or sample.kwargs.get("dropout_p"):
        return range(99)
    if "fractional_max_pool" in name and sample.kwargs.get("_random_samples") is None:
        return range(99)  # It draws its windows.
    if name == "nn.functional.multi_head_attention_forward" and sample.args[9]:  # its dropout
        return range(99)
    if name in MASKED.split() and (mask := sample.kwargs.get("mask")) is not None:
        has_empty_row = not mask.expand(sample.input.shape).any(sample.args[0]).all()
        return range(99) if has_empty_row else ()
    if name == "cov" and sample.input.shape[-1:] == (2,) and sample.kwargs.get("correction") == 1:
        return (2,)  # The weights of two observations have no effect, so this is rounding error.
    if name == "cov" and torch.cov(sample.input.detach(), **sample.kwargs).isinf().any():
        return (0,) if dtype.is_complex else ()  # It divides an imaginary rounding error by 0.
    # PyTorch's own gradients of these samples miss the tolerance, so only complex128 can tell.
    if dtype == torch.complex64 and name in ("svd_lowrank", "pca_lowrank"):
        return range(4, 99)
    if dtype == torch.complex64 and name == "linalg.householder_product":
        return range(1, 99)
    if name == "fmod" and dtype.itemsize == 2:
        return (2,)  # PyTorch rounds a quotient to 16 bits before it truncates it.
    if name in TIED.split() and sample.input.unique().numel() < sample.input.numel():
        return range(name != "argsort", 99)
    if name in WITH_STATISTICS.split() and dtype.itemsize == 2:
        return (1, 2)  # The means and scales are in f32, as PyTorch has them on CUDA.
    if name == "nn.functional.interpolate.inter-area" and dtype == torch.float64:
        return (0,)  # PyTorch's weights are rounded to f32, and test_scatters.py allows for that.
    # PyTorch's trigamma has nine digits, and is finite at its poles. test_special.py checks ours.
    if name == "digamma" and dtype == torch.float64:
        return (1,)
    if "polygamma" in name and sample.args[0] < 2:
        is_at_pole = ((sample.input <= 0) & (sample.input % 1 == 0)).any()
        return (1 - sample.args[0],) if dtype == torch.float64 or is_at_pole else ()
    if name == "nn.functional.hardsigmoid" and dtype == torch.float64:
        return (1,)  # PyTorch's 1/6 is rounded to f32.
    return ()


@pytest.fixture(scope="module")
def counts():
    """Printed with pytest's -s."""
    found = collections.Counter()
    yield found
    print("", *(f"{kind}: {n}" for kind, n in sorted(found.items())), sep="\n")


@pytest.fixture(autouse=True)
def _quiet():
    with warnings.catch_warnings(action="ignore"):
        yield


@pytest.mark.parametrize(("name", "dtype"), CASES, ids=str)
def test_an_operator_agrees_or_is_refused(name, dtype, counts, monkeypatch):
    if name.endswith("_lowrank"):  # Their results depend on their normal numbers.
        monkeypatch.setattr(torch, "randn", same_draws)
    op, verdicts = OPS[name], set()
    may_be_refused = dtype != torch.float32 or name in LACKING.split()
    for sample in samples_of(op, dtype, wants_gradient=True):
        given = (sample.input, *sample.args), sample.kwargs
        for way in (with_gradients, in_inference_mode, into_out, in_place):
            with exact():
                ours = outcome(way, op, given)
            if lacks_lapack(ours):
                pytest.skip("lastbit_lapack was not built")
            if isinstance(ours, InexactError):
                assert may_be_refused, f"{way.__name__}: {ours}"
                verdicts.add("refused")
                continue
            theirs = outcome(way, op, given)
            try:
                if isinstance(ours, Exception) or isinstance(theirs, Exception):
                    assert type(ours) is type(theirs), f"{ours!r}, where PyTorch has {theirs!r}"
                elif theirs:
                    check_results(
                        ours,
                        theirs,
                        lambda: outcome(way, op, tree_map(in_f64, given)),  # noqa: B023
                        given,
                        ignored_results(name, sample, dtype),
                        inherent_error(name, sample),
                    )
                    verdicts.add("agrees")
            except AssertionError as error:
                pytest.fail(f"{way.__name__}: {error}\nfor {sample.summary()}", pytrace=False)
    counts[f"{dtype} {' or '.join(sorted(verdicts)) or 'has no samples'}"] += 1
    if dtype == torch.float32 and may_be_refused and "refused" not in verdicts:
        counts[f"{name} was never refused"] += 1


def test_so_many_operators_run_in_f32():
    """Two samples of each, so that a lost rule shows although the table is only sampled above."""
    running = set()
    for name, op in OPS.items():
        if op.supports_dtype(torch.float32, "cpu") and name not in LACKING.split():
            for sample in samples_of(op, torch.float32, wants_gradient=True)[:2]:
                with exact():
                    ours = outcome(
                        with_gradients, op, ((sample.input, *sample.args), sample.kwargs)
                    )
                assert not isinstance(ours, InexactError) or lacks_lapack(ours), f"{name}: {ours}"
                if not isinstance(ours, Exception):
                    running.add(name)
    assert len(running) >= RUNNING - (0 if HAS_LAPACK else WITH_LAPACK)


def error_of(op, sample):
    """None for the few samples that PyTorch itself takes after all."""
    try:
        op(sample.input, *sample.args, **sample.kwargs)
    except Exception as error:
        return type(error)
    return None


@pytest.mark.parametrize("name", [name for name, op in OPS.items() if op.error_inputs_func])
def test_bad_arguments_raise_pytorchs_exception(name, counts):
    """Each is tried after the good ones, whose kinds exact() remembers."""
    op = OPS[name]
    for sample in samples_of(op, torch.float32)[:2]:
        with exact():
            outcome(in_inference_mode, op, ((sample.input, *sample.args), sample.kwargs))
    for case in op.error_inputs_func(op, "cpu"):
        sample = case.sample_input
        theirs = error_of(op, sample)
        with exact():
            ours = error_of(op, sample)
        assert ours in (theirs, InexactError), sample.summary()
        counts[f"bad arguments {'refused' if ours is InexactError else 'as PyTorch'}"] += 1

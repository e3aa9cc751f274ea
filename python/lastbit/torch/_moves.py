"""The operators that only move, select or compare data, which are left to PyTorch; and rules for
those that do so but may also round or add."""

from functools import partial
from typing import Any

import torch
from torch import Tensor

from .._lines import SUM
from ._elementwise import pointwise
from ._kernels import EXACT_TYPES, NARROW, REAL, Unserved, apply, convert, is_inexact, reduce
from ._products import as_weights, holds_weights
from ._rules import kernel

aten: Any = torch.ops.aten

# Views are known by their schemas, and the forms that work in place by these names.
PASSING = """
    _assert_async _assert_tensor_metadata _chunk_cat _conj_physical _cummax_helper _cummin_helper
    _efficientzerotensor _has_same_storage_numel _is_all_true _is_any_true _local_scalar_dense
    _new_zeros_with_same_feature_meta _pin_memory _resize_output _unique _unique2 _unsafe_index
    _unsafe_masked_index _unsafe_view adaptive_max_pool2d adaptive_max_pool3d all allclose amax amin
    aminmax any argmax argmin as_strided_scatter bitwise_and block_diag bucketize cat
    channel_shuffle clamp clamp_max clamp_min complex conj_physical constant_pad_nd copysign
    count_nonzero cummax cummin diag_embed diagonal_backward diagonal_scatter embedding empty
    empty_like empty_permuted empty_strided eq equal eye fill flip fmax fmin frexp full full_like
    gather ge gt hardshrink hardshrink_backward hardtanh hardtanh_backward heaviside im2col index
    index_copy index_fill index_select is_pinned is_same_size is_set_to isin isinf isnan isneginf
    isposinf kthvalue le lift_fresh_copy logical_and logical_not logical_or logical_xor lt
    masked_fill masked_scatter masked_scatter_backward masked_select max max_pool2d_with_indices
    max_pool3d_with_indices max_unpool2d max_unpool3d maximum median min minimum mode nan_to_num
    nanmedian ne neg new_empty new_empty_strided new_full new_ones new_zeros nextafter nonzero
    nonzero_static ones ones_like pixel_shuffle pixel_unshuffle randint randint_like random randperm
    record_stream reflection_pad1d reflection_pad2d reflection_pad3d relu repeat repeat_interleave
    replication_pad1d replication_pad2d replication_pad3d resize resize_as roll rot90 scalar_tensor
    searchsorted select_backward select_scatter set sign signbit slice_backward slice_scatter
    softshrink_backward sort stack sym_is_contiguous take threshold threshold_backward topk tril
    triu unique_consecutive unique_dim unsafe_split unsafe_split_with_sizes upsample_nearest1d
    upsample_nearest2d upsample_nearest3d where zero zeros zeros_like
"""


def _is_rounded(x: Tensor, dtype: Any) -> bool:
    return dtype in NARROW and x.dtype in REAL and x.dtype != dtype


def _keeping_weights(copy: Tensor, x: Tensor) -> Tensor:
    return as_weights(copy) if x.layout == torch.strided and holds_weights(x) else copy


@kernel("clone")
def _clone(x: Tensor, **options: Any) -> Tensor:
    return _keeping_weights(aten.clone.default(x, **options), x)


@kernel("_to_copy", integers=True)
def _to_copy(x: Any, **options: Any) -> Tensor:
    if not isinstance(x, Tensor):  # It is a number that another operator has been given.
        x = torch.scalar_tensor(x, dtype=EXACT_TYPES[type(x)], device="cpu")
    rounded = convert(x, options["dtype"]) if _is_rounded(x, options.get("dtype")) else x
    return _keeping_weights(aten._to_copy.default(rounded, **options), x)


@kernel("copy_")
def _copy(to: Tensor, x: Any, non_blocking: bool = False) -> Any:
    is_rounded = isinstance(x, Tensor) and _is_rounded(x, to.dtype)
    return aten.copy_.default(to, convert(x, to.dtype) if is_rounded else x, non_blocking)


@kernel("arange", integers=True)
def _arange(*bounds: Any, dtype: Any = None, device: Any = None, **options: Any) -> Tensor:
    has_floats = any(isinstance(x, float) for x in bounds)
    dtype = dtype or (torch.get_default_dtype() if has_floats else torch.int64)
    if not is_inexact(dtype):
        return torch.arange(*bounds, dtype=dtype, device=device, **options)
    start, _, step = (0, bounds[0], 1) if len(bounds) == 1 else (*bounds, 1)[:3]
    count = len(torch.arange(*bounds, dtype=dtype, device="meta"))
    return convert(
        apply("fma", torch.float64, torch.arange(count, device="cpu"), step, start), dtype
    ).to(device)


@kernel("linspace", integers=True)
def _linspace(
    start: Any, end: Any, count: int, dtype: Any = None, device: Any = None, **_: Any
) -> Tensor:
    if not isinstance(start, int | float) or not isinstance(end, int | float):
        raise Unserved("its ends are not real numbers")
    if dtype and not is_inexact(dtype):
        start, end = int(start), int(end)
    points = apply(
        "fma",
        torch.float64,
        torch.arange(count, device="cpu"),
        (end - start) / max(count - 1, 1),
        start,
    )
    points[1:][-1:] = end
    return convert(points, dtype or torch.get_default_dtype()).to(device)


def _add_rows(rows: Tensor, index: Tensor, terms: Tensor) -> Tensor:
    """Adds terms[i] to rows[index[i]], in place. Each entry's sum is rounded once.

    The rows that get the same number of terms are summed in one call.
    """
    if index.numel() and not 0 <= index.min() <= index.max() < len(rows):
        raise IndexError(f"an index is out of range for a length of {len(rows)}")
    places, order = index.long().sort()
    places, counts = places.unique_consecutive(return_counts=True)
    starts = counts.cumsum(0) - counts
    for count in counts.unique().tolist():
        chosen = counts == count
        some = order[starts[chosen, None] + torch.arange(count, device=rows.device)]
        lines = torch.cat([rows[places[chosen], None], terms[some]], 1)
        rows[places[chosen]] = reduce(SUM, lines, [1])[:, 0]
    return rows


def _add_at(x: Tensor, select: Any, terms: Tensor) -> Tensor:
    """`select` picks from a tensor of x's shape the entries that the terms go to."""
    places = select(torch.arange(x.numel(), device=x.device).view(x.shape))
    flat = x.flatten().clone()
    return _add_rows(flat, places.flatten(), terms.expand(places.shape).flatten()).view(x.shape)


@kernel("embedding_dense_backward")
def _embedding_backward(
    g: Tensor, index: Tensor, count: int, padding: int, averages: bool
) -> Tensor:
    kept = index != padding
    rows = _add_rows(g.new_zeros(count, g.shape[-1]), index[kept], g[kept])
    if averages:
        rows = pointwise("div", rows, index.flatten().bincount(minlength=count).clamp(1)[:, None])
    return rows


@kernel("index_add")
def _index_add(x: Tensor, dim: int, index: Tensor, terms: Tensor, alpha: Any = 1) -> Tensor:
    result = x.clone()
    rows, terms = (torch.atleast_1d(y).movedim(dim, 0) for y in (result, terms))
    if terms.shape != (index.numel(), *rows.shape[1:]):
        raise ValueError(f"index_add cannot add the shape {tuple(terms.shape)} to {tuple(x.shape)}")
    _add_rows(rows, index.flatten(), terms if alpha == 1 else pointwise("mul", terms, alpha))
    return result


@kernel("scatter_add")
def _scatter_add(x: Tensor, dim: int, index: Tensor, terms: Tensor) -> Tensor:
    if not index.numel():
        return x.clone()
    used = terms[tuple(map(slice, index.shape))] if terms.ndim else terms
    return _add_at(x, lambda places: places.gather(dim, index), used)


def _unless_it_adds(name: str, adds: Any, rule: Any) -> None:
    """These move data, in place too, unless an argument asks for a sum."""

    def run(in_place: bool, x: Tensor, *arguments: Any, **options: Any) -> Any:
        if not adds(*arguments, **options):
            return getattr(aten, name + "_" * in_place)(x, *arguments, **options)
        result = rule(x, *arguments, **options)
        return x.copy_(result) if in_place else result

    kernel(name)(partial(run, False))
    kernel(name + "_")(partial(run, True))


def _refuse_reduction(*_: Any, **__: Any) -> None:
    raise Unserved("it has `reduce`; scatter_add has a rule")


for _name in ("index_put", "_index_put_impl", "_unsafe_index_put"):
    _unless_it_adds(
        _name,
        lambda index, terms, accumulate=False, unsafe=False: accumulate,
        lambda x, index, terms, *_: _add_at(x, lambda places: aten.index(places, index), terms),
    )
_unless_it_adds("scatter", lambda *_, reduce=None: reduce, _refuse_reduction)

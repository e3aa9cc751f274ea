"""The operators that only move, select or compare data, which are left to PyTorch; and rules for
copies, which may also convert."""

from typing import Any

import torch
from torch import Tensor

from ._chains import chained
from ._kernels import EXACT_TYPES, REAL, SERVED, is_inexact, rounded, with_one_nan
from ._rules import amended, aten
from ._tracing import where
from ._weights import as_copy_of

# Views are known by their schemas, and the forms that work in place by these names.
PASSING = frozenset(
    """
    _assert_async _assert_tensor_metadata _chunk_cat _conj_physical _cudnn_rnn_flatten_weight
    _cummax_helper _cummin_helper _efficientzerotensor _has_same_storage_numel _is_all_true
    _is_any_true _local_scalar_dense _new_zeros_with_same_feature_meta _pack_padded_sequence
    _pin_memory _reshape_copy _resize_output _stack _unsafe_index _unsafe_masked_index _unsafe_view
    all allclose any argmax argmin as_strided_scatter bitwise_and block_diag bucketize cat
    channel_shuffle complex conj_physical constant_pad_nd count_nonzero cummax cummin diag_embed
    diagonal_backward diagonal_scatter embedding empty empty_like empty_permuted empty_strided eq
    equal eye fill flip full full_like ge gt hash_tensor heaviside im2col index index_fill
    index_select is_pinned is_same_size is_set_to isin isinf isnan isneginf isposinf le
    lift_fresh_copy logical_and logical_not logical_or logical_xor lt lu_unpack masked_fill
    masked_scatter masked_scatter_backward masked_select nan_to_num narrow_copy ne new_empty
    new_empty_strided new_full new_ones new_zeros nonzero nonzero_static ones ones_like
    pixel_shuffle pixel_unshuffle randint randint_like random randperm record_stream
    reflection_pad1d reflection_pad2d reflection_pad3d repeat repeat_interleave replication_pad1d
    replication_pad2d replication_pad3d resize resize_as roll rot90 scalar_tensor searchsorted
    select_backward select_scatter set sign signbit slice_backward slice_scatter split_copy
    split_with_sizes_copy stack sym_is_contiguous take tril triu unbind_copy unique_consecutive
    unique_dim_consecutive unsafe_split unsafe_split_with_sizes where zero zeros zeros_like
    """.split()  # noqa: SIM905
)


_held = chained(lambda x, lowest: where(x.abs() < -lowest, x, lowest))


def _truncated(x: Tensor, dtype: torch.dtype) -> Tensor:
    """Out of range, processors differ. These are x86's results: a number that the wider integer
    cannot hold becomes the lowest one, and a shorter type takes the low bits."""
    wider = torch.int32 if dtype in (torch.int8, torch.int16, torch.int32) else torch.int64
    x, lowest = x if x.itemsize >= 4 else x.float(), float(torch.iinfo(wider).min)
    if dtype == torch.uint64:
        x = torch.where(x >= -lowest, x + 2 * lowest, x)
    held: Tensor = _held(x, lowest)
    return held.to(wider).to(dtype)


def converted(x: Tensor, dtype: torch.dtype) -> Tensor:
    """x itself if it has this type. PyTorch may round twice, and its NaNs depend on the device."""
    if x.dtype == dtype or not is_inexact(x.dtype) or dtype == torch.bool:
        return x.to(dtype)
    if x.dtype in REAL and dtype in REAL:
        return rounded(x, dtype)
    if not is_inexact(dtype):
        return _truncated(x.real if x.is_complex() else x, dtype)
    if x.is_complex() and dtype in REAL:
        return rounded(x.to(x.dtype.to_real()), dtype)
    if dtype == torch.complex32:
        parts = torch.view_as_real(x.to(torch.complex128).resolve_conj())
        return torch.view_as_complex(rounded(parts, torch.float16))
    result = x.to(dtype)
    return with_one_nan(result) if dtype in SERVED else result


def _changes(x: Tensor, dtype: Any) -> bool:
    is_plain = x.layout == torch.strided and not x.is_nested and (x.is_cpu or x.is_cuda)
    return dtype is not None and dtype != x.dtype and is_plain and is_inexact(x.dtype)


@amended("clone")
def _clone(x: Tensor, **options: Any) -> Tensor:
    return as_copy_of(x, aten.clone.default(x, **options))


@amended("_to_copy", integers=True)
def _to_copy(x: Any, **options: Any) -> Tensor:
    if not isinstance(x, Tensor):  # It is a number that another operator has been given.
        x = torch.scalar_tensor(x, dtype=EXACT_TYPES[type(x)], device="cpu")
    if not _changes(x, options.get("dtype")):
        return as_copy_of(x, aten._to_copy.default(x, **options))
    copy = converted(x, options["dtype"])
    same = {"dtype": copy.dtype, "device": x.device, "layout": x.layout, "pin_memory": False}
    if not options.items() <= same.items():
        copy = aten._to_copy.default(copy, **options)
    return as_copy_of(x, copy)


@amended("copy_")
def _copy(to: Tensor, x: Any, non_blocking: bool = False) -> Any:
    is_converted = isinstance(x, Tensor) and _changes(x, to.dtype)
    return aten.copy_.default(to, converted(x, to.dtype) if is_converted else x, non_blocking)

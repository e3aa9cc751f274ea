"""The sums on pandas, xarray and Dask, and one sum from NumPy, a cluster and MPI."""

import math

import dask.array
import dask.dataframe
import distributed
import numpy as np
import pandas as pd
import pytest
import xarray

import lastbit
from helpers.numpy_checks import assert_same, hostile, numbers
from helpers.shell import BUILD, ROOT

NAMES = ["sum", "mean", "norm", "logsumexp", "softmax", "log_softmax"]


@pytest.fixture(autouse=True)
def _in_this_thread():
    with dask.config.set(scheduler="synchronous"):
        yield


def test_one_sum_from_numpy_a_cluster_and_mpi(shell):
    x = hostile(100_003)
    exact = np.float64(math.fsum(x))
    assert np.sum(x) != exact
    assert_same(lastbit.sum(x), exact)

    cluster = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": None}
    with distributed.Client(processes=True, host="127.0.0.1", **cluster) as client:
        assert dask.base.get_scheduler() == client.get
        for chunks in (997, 30_000, ((1, 100_001, 1),)):
            lazy = dask.array.from_array(x, chunks)
            assert_same(lastbit.sum(lazy).compute(), exact)
            assert_same(lastbit.norm(lazy).compute(), lastbit.norm(x))

    x.tofile(shell.folder / "numbers")
    includes = f"-I{ROOT}/include", f"-I{BUILD}/generated/include"
    library = f"-L{BUILD}", f"-Wl,-rpath,{BUILD}", "-llastbit"
    shell.run("mpicc", *includes, ROOT / "examples/mpi_sum.c", *library, "-o", "mpi_sum")
    on_this_host = "--allow-run-as-root --oversubscribe --mca btl self,vader --mca plm isolated"
    for ranks in (1, 2, 3):
        run = shell.run("mpirun", *on_this_host.split(), "-n", ranks, "./mpi_sum", "numbers")
        assert float.fromhex(run.stdout.split()[0]) == exact


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("axis", [None, 0, -1, (0, 2)])
def test_dask_is_lazy_and_its_chunks_do_not_matter(name, axis):
    x, f = hostile(6, 7, 8), getattr(lastbit, name)
    for chunks in (-1, 3, ((0, 6), (3, 4), (1, 1, 1, 1, 1, 3))):
        with dask.config.set(scheduler=lambda *_, **__: pytest.fail("it computed")):
            lazy = f(dask.array.from_array(x, chunks), axis=axis)
        expected = f(x, axis=axis)
        assert (lazy.shape, lazy.dtype) == (expected.shape, expected.dtype)
        assert_same(lazy.compute(), expected)


def test_dask_with_options_and_untidy_arrays():
    z, w = numbers(np.complex64, 9, 10), numbers(np.float32, 10)
    lazy, options = dask.array.from_array(z, 4), {"dtype": complex, "keepdims": True}
    assert_same(lastbit.dot(lazy, w, **options).compute(), lastbit.dot(z, w, **options))
    assert_same(lastbit.add.reduce(lazy).compute(), lastbit.sum(z, 0))
    kept = lastbit.mean(z[z.real > 0])
    assert_same(lastbit.mean(lazy, where=lazy.real > 0).compute(), kept)
    assert_same(lastbit.mean(lazy[lazy.real > 0]).compute(), kept)  # of unknown lengths
    assert_same(lastbit.mean(dask.array.ma.masked_where(z.real <= 0, lazy)).compute(), kept)
    column = dask.dataframe.from_pandas(pd.Series(w), 3)
    assert_same(lastbit.dot(column, column).compute(), lastbit.dot(w, w))
    nullable = dask.dataframe.from_pandas(pd.Series([1, None, 2], dtype="Int8"), 2)
    assert repr(lastbit.mean(nullable, where=nullable > 0).compute()) == "np.float64(1.5)"
    with pytest.raises(ValueError, match="cannot broadcast"):
        lastbit.sum(lazy, where=np.ones((2, 9, 10), bool))
    assert lastbit.sum(lazy).name == lastbit.sum(lazy).name != lastbit.mean(lazy).name


def test_dask_makes_few_accumulators_for_a_stack_of_images():
    x = numbers(np.float32, 5, 100, 100)
    lazy = lastbit.mean(dask.array.from_array(x, (1, -1, -1)), 0)
    assert not any("merge" in name and "lastbit" in name for name in lazy.dask.layers)
    assert_same(lazy.compute(), lastbit.mean(x, 0))


@pytest.mark.parametrize("name", NAMES)
def test_pandas_keeps_its_labels(name):
    x, f = numbers(np.float32, 3, 3), getattr(lastbit, name)
    frame = pd.DataFrame(x, [7, 5, 6], ["a", "b", "c"])
    if "softmax" in name:
        expected = pd.DataFrame(f(x, axis=0), frame.index, frame.columns)
        pd.testing.assert_frame_equal(f(frame, axis="index"), expected, check_exact=True)
        pd.testing.assert_series_equal(f(frame["b"]), expected["b"], check_exact=True)
        return
    for axis, labels in ((0, frame.columns), (1, frame.index)):
        expected = pd.Series(f(x, axis=axis), labels)
        pd.testing.assert_series_equal(f(frame, axis=axis), expected, check_exact=True)
    assert_same(f(frame), f(x))
    assert_same(f(frame["b"]), f(x[:, 1]))


def test_pandas_aligns_and_knows_missing_values():
    frame = pd.DataFrame({"a": [1, None, 3], "b": [0.5, 2, 4]}, ["x", "y", "z"]).convert_dtypes()
    assert lastbit.sum(frame, 0).fillna(-1).to_dict() == {"a": -1, "b": 6.5}
    assert lastbit.mean(frame, 0, where=frame.notna())["a"] == 2
    assert lastbit.sum(frame, 0, where=frame["a"] > 0).to_dict() == {"a": 4, "b": 4.5}
    assert lastbit.dot(frame, pd.Series({"b": 2, "a": 10}))["z"] == 38
    assert lastbit.dot(frame["b"], frame["b"][::-1]) == 20.25
    assert_same(lastbit.sum(pd.Series([1, 2], dtype="float32[pyarrow]")), np.float32(3))
    with pytest.raises(ValueError, match="same labels"):
        lastbit.dot(frame, pd.Series({"b": 2, "c": 10}))
    with pytest.raises(TypeError, match="a column of type str"):
        lastbit.sum(frame.assign(c="text"), 0)


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("chunks", [None, 2])
def test_xarray_keeps_its_labels(name, chunks):
    x, f = numbers(float, 3, 4), getattr(lastbit, name)
    labelled = xarray.DataArray(x, {"y": [5, 6, 7], "t": list("abcd")}, name="v")
    like = labelled if "softmax" in name else labelled.sum("y")
    labelled = labelled.chunk(chunks) if chunks else labelled
    for found in (f(labelled, axis="y"), f(labelled, axis=0), f(labelled.to_dataset(), axis="y").v):
        assert (found.chunks is None) == (chunks is None)
        xarray.testing.assert_identical(found, like.copy(data=f(x, axis=0)))


def test_xarray_lines_up_by_name():
    x = xarray.DataArray(numbers(float, 3, 3), {"y": [5, 6, 7], "t": [0, 1, 2]})
    weights = xarray.DataArray([4.0, 2, 1], {"y": [7, 6, 5]})
    assert_same(lastbit.dot(x, weights).values, lastbit.dot(x.values, [1, 2, 4], axis=0))
    assert_same(lastbit.dot(x, x.T, axis="t").values, lastbit.dot(x.values, x.values, axis=1))
    assert_same(lastbit.mean(x, "y", where=x.y > 5).values, lastbit.mean(x.values[1:], 0))
    assert_same(x.reduce(lastbit.sum, "t").values, lastbit.sum(x.values, 1))
    assert lastbit.sum(x, "t", keepdims=True).sizes == {"y": 3, "t": 1}
    with pytest.raises(ValueError, match="'z' is not among the dimensions"):
        lastbit.sum(x, "z")


def test_a_mask_survives_beside_dask():
    rows, masked = np.arange(6.0).reshape(2, 3), np.ma.array([1.0, 1, 100], mask=[0, 0, 1])
    hidden = dask.array.from_array(masked.data, 2).map_blocks(np.ma.masked_greater, 9, meta=rows[0])
    for mask in (masked, dask.array.from_array(masked, 2), hidden):
        assert lastbit.dot(dask.array.from_array(rows, 1), mask).compute().tolist() == [1, 7]
    where = np.ma.array([True] * 3, mask=masked.mask)
    assert lastbit.sum(dask.array.from_array(rows, 1), 1, where=where).compute().tolist() == [1, 7]


def test_operands_that_do_not_line_up_are_aligned_or_refused():
    x, d = pd.Series([1.0, 2, 3], list("abc")), dask.array.from_array(np.arange(6.0), 3)
    with pytest.raises(ValueError, match="repeated"):
        lastbit.dot(x.set_axis(list("aab")), x)
    with pytest.raises(ValueError, match="compute_chunk_sizes"):
        lastbit.dot(d[(d == 0) | (d >= 3)], d[d <= 3]).compute()
    lazy = dask.dataframe.from_pandas
    assert lastbit.dot(lazy(x, 1), lazy(x[::-1], 1, sort=False)).compute() == 14
    with pytest.raises(ValueError, match="labels"):
        lastbit.dot(lazy(x, 1), lazy(x.set_axis(list("abd")), 1)).compute()

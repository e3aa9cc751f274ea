"""Every ufunc runs our loop on the containers of Dask and xarray, in any process."""

import dask.array
import dask.dataframe
import distributed
import numpy as np
import pandas as pd
import pytest
import xarray
from ml_dtypes import bfloat16

import lastbit
from helpers.numpy_checks import (
    UFUNCS,
    as_tuple,
    assert_plain_bits,
    assert_same,
    hard_arguments,
    loop_types,
    numbers,
)

CONTAINERS = {
    "array": lambda x: dask.array.from_array(x, 37),
    "series": lambda x: dask.dataframe.from_pandas(pd.Series(x), 2),
    "frame": lambda x: dask.dataframe.from_pandas(pd.DataFrame({"x": x}), 2),
    "labelled": xarray.DataArray,
    "chunked": lambda x: xarray.DataArray(x).chunk(37),
}


@pytest.fixture(autouse=True)
def _in_this_thread():
    """NumPy's error state, which silences warnings, does not reach Dask's own threads."""
    with dask.config.set(scheduler="synchronous"):
        yield


@pytest.mark.parametrize("container", CONTAINERS)
def test_every_ufunc(ufunc, container):
    assert_plain_bits(ufunc, CONTAINERS[container], dtypes=loop_types(ufunc)[-1:])


def test_every_ufunc_on_a_dataset(ufunc):
    assert_plain_bits(
        ufunc, lambda x: xarray.Dataset({"v": ("t", x)}), lambda found: found.v.values
    )


@pytest.mark.parametrize("container", CONTAINERS)
def test_dtype_chooses_the_loop(container):
    x = numbers(np.float32, 60)
    for f in (lastbit.exp, lastbit.sincos):
        found, expected = f(CONTAINERS[container](x), dtype=float), f(x, dtype=float)
        assert_same(np.asarray(as_tuple(found)[-1]).ravel(), as_tuple(expected)[-1])


def test_out_and_where():
    z = numbers(np.complex64, 60)
    lazy, out = dask.array.from_array(z, 7), dask.array.zeros(60, chunks=7, dtype=z.dtype)
    assert lastbit.divide(3, lazy, out=out, where=lazy.real > 0) is out
    assert_same(out.compute(), np.where(z.real > 0, lastbit.divide(3, z), 0))


def test_outer():
    a, b = numbers(np.complex64, 4, 5), numbers(np.complex64, 6)
    expected = lastbit.divide.outer(a, b)
    assert_same(lastbit.divide.outer(dask.array.from_array(a, 3), b).compute(), expected)
    assert_same(lastbit.divide.outer(a, dask.array.from_array(b, 4)).compute(), expected)


def test_tasks_are_named_by_what_they_compute():
    x = dask.array.ones(4, dtype=np.float32)

    def names():
        results = [np.sin(x), lastbit.sin(x), lastbit.sin(x, dtype=float), *lastbit.sincos(x)]
        return [y.name for y in (*results, lastbit.cast(x, "f2"), lastbit.cast(x, bfloat16))]

    assert names() == names()
    assert len(set(names())) == 7


def test_what_they_cannot_run_is_an_error():
    x = dask.array.ones(4)
    with pytest.raises(TypeError, match=r"Array cannot run lastbit\.multiply\.reduce"):
        lastbit.multiply.reduce(x)
    with pytest.raises(TypeError, match=r"Series cannot run lastbit\.add\.outer"):
        lastbit.add.outer(*[CONTAINERS["series"]([1.0, 2])] * 2)
    with pytest.raises(TypeError, match="'less' not supported for the input types"):
        lastbit.less(x, x)
    with pytest.raises(NotImplementedError, match="reduce method"):
        lastbit.add.reduce(xarray.DataArray([1.0]))


def test_any_chunking_on_a_cluster_of_processes():
    z = numbers(np.complex64, 90, 101)
    cluster = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": None}
    with distributed.Client(processes=True, host="127.0.0.1", **cluster) as client:
        assert dask.base.get_scheduler() == client.get
        for chunks in ((90, 101), (7, 33), (90, 1), ((1, 88, 1), (64, 37))):
            pieces = dask.array.from_array(z, chunks)
            lazy = lastbit.divide(lastbit.arcsinh(pieces), pieces[0])
            assert isinstance(lazy, dask.array.Array)
            assert_same(lazy.compute(), lastbit.divide(lastbit.arcsinh(z), z[0]))
        labelled = lastbit.log10(xarray.DataArray(z, dims=("y", "x")).chunk(x=13))
        assert labelled.dims == ("y", "x")
        assert_same(labelled.values, lastbit.log10(z))

        lazy = [lastbit.exp(lastbit.cast(pieces.real, "bfloat16"))]
        expected = [lastbit.exp(lastbit.cast(z.real, bfloat16))]
        for f in UFUNCS.values():
            arguments = hard_arguments(f, loop_types(f)[-1])
            lazy += as_tuple(f(*map(CONTAINERS["array"], arguments)))
            expected += as_tuple(f(*arguments))
        for found, right in zip(dask.compute(*lazy), expected, strict=True):
            assert_same(found, right)

        quotients = lastbit.divide(*map(CONTAINERS["series"], z[:2]))
        assert_same(quotients.compute().to_numpy(), lastbit.divide(*z[:2]))

"""Prints how many threads each library has, and whether scikit-learn's jobs show in its results."""

import subprocess

import numba
import numpy as np
import pyarrow
from sklearn import decomposition, ensemble, manifold, metrics
from threadpoolctl import threadpool_info, threadpool_limits


def threads_of(api):
    (count,) = (each["num_threads"] for each in threadpool_info() if each["internal_api"] == api)
    return count


def results(n_jobs):
    x, options = np.random.default_rng(0).random((40, 4)), {"n_jobs": n_jobs, "random_state": 0}
    yield decomposition.LatentDirichletAllocation(2, max_iter=2, **options).fit_transform(x)
    yield manifold.smacof(metrics.pairwise_distances(x), n_init=2, max_iter=3, **options)[0]
    yield metrics.pairwise_distances(x, metric="cosine", n_jobs=n_jobs)
    yield ensemble.BaggingRegressor(**options).fit(x, x[:, 0]).predict(x)


before = threads_of("lastbit")
with threadpool_limits(2, "blas"):
    print("ours", before, threads_of("lastbit"))
print("openmp", threads_of("openmp"))
print("child", subprocess.getoutput("echo $OMP_NUM_THREADS"))
numba.set_num_threads(2)
print("numba", numba.get_num_threads())
print("arrow", pyarrow.cpu_count())
print("jobs", all(map(np.array_equal, results(1), results(3))))

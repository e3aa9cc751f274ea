"""Prints a hash of each step of an ordinary analysis. The steps' inputs are uniform draws.

Those whose names start with `numpy_` use only ufuncs, sums, sorts, products, `linalg` and `fft`.
"""

import cmath
import hashlib
import math
import random
import sys
import warnings

import numpy as np
import pandas as pd
from scipy import (
    fft,
    fftpack,
    integrate,
    interpolate,
    linalg,
    ndimage,
    optimize,
    signal,
    sparse,
    spatial,
    special,
    stats,
)
from sklearn import (
    cluster,
    decomposition,
    ensemble,
    gaussian_process,
    linear_model,
    manifold,
    mixture,
    neighbors,
    neural_network,
    svm,
)


def u(*shape, seed=0):
    return np.random.default_rng([seed, *shape]).random(shape) - 0.5


A, X, Z, T = u(70, 70), u(600, 8), u(50, 50) + 1j * u(50, 50, seed=1), np.arange(3000) / 100
S, Y, TIES = A + A.T, X[:, 0] * X[:, 1] + X[:, 2] + u(600) / 4, np.round(u(5000) * 9)
LAPLACIAN = sparse.diags([-1, 2.5, -1], [-1, 0, 1], (300, 300), "csc")
FRAME = pd.DataFrame({"key": TIES[:600], "x": X[:, 0], "y": np.where(Y > 0.4, np.nan, Y)})
SEEDED = {"random_state": 0}


def draws(*names, arguments=(2.5,)):
    return [getattr(np.random.default_rng(0), name)(*arguments, size=20_000) for name in names]


def oscillator(_, y):
    return [y[1], 5 * (1 - y[0] ** 2) * y[1] - np.sin(y[0])]


def series():
    time = FRAME.y.rolling(20, min_periods=2), FRAME.y.ewm(halflife=7.3)
    return [each.std().fillna(0) for each in time] + [np.log1p(FRAME.x).cumsum(), FRAME.corr()]


STEPS = {
    "numpy_inverses": lambda: [f(A) for f in (np.arcsin, np.arctanh, np.cbrt, np.expm1, np.sinh)],
    "numpy_halves": lambda: [f(A.astype("e")) for f in (np.tan, np.exp2, np.arctan)],
    "numpy_complex": lambda: [np.log(Z), Z**2.5, Z**3, Z / Z.T, np.angle(Z), np.prod(1 + Z, 0)],
    "numpy_scalars": lambda: [x ** (x + 1) * np.exp(x) / (x + 2j) for x in Z[0]],
    "numpy_ties": lambda: [
        TIES.argsort(),
        np.sort(TIES),
        np.argpartition(TIES, 99),
        np.median(TIES),
    ],
    "numpy_moments": lambda: [np.cov(X.T), X.var(0), np.linalg.norm(X), np.tensordot(X, X, 2)],
    "numpy_f32_products": lambda: [X.astype("f").T @ X.astype("f"), np.vdot(Z.astype("F"), Z.T)],
    "numpy_eig": lambda: [*np.linalg.eig(A), *np.linalg.eigh(Z + Z.conj().T)],
    "numpy_pinv": lambda: [np.linalg.pinv(Z[:30]), *np.linalg.slogdet(A), np.linalg.det(A)],
    "numpy_roots": lambda: [np.roots(A[0]), np.linalg.matrix_power(A, 9), np.linalg.cond(A)],
    "numpy_transforms": lambda: [np.fft.rfft2(A), np.fft.ifftn(Z), np.fft.hfft(Z.astype("F"))],
    "einsum": lambda: [np.einsum("ij,kj->ik", A, A, optimize=way) for way in (False, True)],
    "grids": lambda: [
        np.geomspace(1, 9, 99),
        np.arange(0.3, 9, 0.1),
        np.interp(T, T * 1.1, u(3000)),
    ],
    "short_filter": lambda: [np.convolve(u(500), u(5)), np.kaiser(99, 8), np.sinc(T)],
    "random": lambda: draws("standard_t", "weibull", "pareto", "chisquare", "rayleigh", "poisson"),
    "math": lambda: [
        [math.erf(x) * math.lgamma(3 + x), cmath.exp(1j * x) ** 1.5] for x in u(999).tolist()
    ],
    "gauss": lambda: [random.Random(k).lognormvariate(0, 1) for k in range(999)],
    "schur": lambda: [*linalg.schur(A), *linalg.qz(A, S), linalg.solve_sylvester(A, S, A)],
    "expm": lambda: [linalg.expm(A), linalg.logm(S @ S), linalg.sqrtm(Z)],
    "banded": lambda: [linalg.solve_banded((1, 1), u(3, 90), u(90)), *linalg.eigh(S, S @ S)],
    "sparse_lu": lambda: [
        sparse.linalg.spsolve(LAPLACIAN, u(300)),
        sparse.linalg.cg(LAPLACIAN, u(300))[0],
    ],
    "arpack": lambda: sparse.linalg.eigsh(S, 3, v0=u(70)),
    "lbfgs": lambda: [
        optimize.minimize(optimize.rosen, u(6), method=m).x for m in ("L-BFGS-B", "SLSQP")
    ],
    "least_squares": lambda: [optimize.least_squares(lambda p: np.tanh(X @ p) - Y, u(8)).x],
    "stiff": lambda: [
        integrate.solve_ivp(oscillator, (0, 4), [2, 0], m).y for m in ("BDF", "LSODA")
    ],
    "quad": lambda: integrate.quad(lambda x: np.cos(9 * x) ** 2 * np.exp(-x), 0, np.inf),
    "splines": lambda: [
        interpolate.CubicSpline(T, u(3000))(T[::7] + 0.003),
        interpolate.RBFInterpolator(X[:90], Y[:90])(X),
    ],
    "filters": lambda: [
        signal.sosfiltfilt(signal.ellip(6, 1, 40, 0.2, output="sos"), u(999)),
        signal.hilbert(u(999)),
    ],
    "cosines": lambda: [fft.dctn(A), fft.dst(A, 4), fft.fht(u(64), 0.1, 0.5)],
    "fftpack": lambda: [fftpack.rfft(u(997)), fftpack.dct(A)],
    "images": lambda: [ndimage.rotate(A, 17), ndimage.gaussian_filter(A, 2.2)],
    "geometry": lambda: [
        spatial.distance.pdist(X[:99], "minkowski", p=2.7),
        spatial.transform.Rotation.from_rotvec(X[:, :3]).mean().as_quat(),
    ],
    "special": lambda: [
        special.hyp1f1(0.3, 1.7, T),
        special.kv(1.3, T + 1),
        special.wofz(Z),
        special.softmax(A, 1),
    ],
    "stats": lambda: [
        stats.gaussian_kde(X.T[:2])(X.T[:2]),
        stats.gamma.fit(Y + 2),
        stats.t.sf(T, 4.5),
    ],
    "pandas_order": lambda: [
        FRAME.sort_values("key").x,
        FRAME.nlargest(50, "key").x,
        FRAME.key.value_counts().index,
    ],
    "pandas_series": series,
    "mixture": lambda: [mixture.GaussianMixture(3, max_iter=9, **SEEDED).fit(X).covariances_],
    "k_means": lambda: [cluster.KMeans(5, **SEEDED).fit(u(3000, 4)).cluster_centers_],
    "ica_nmf": lambda: [
        kind(3, max_iter=30, **SEEDED).fit_transform(X + 1)
        for kind in (decomposition.FastICA, decomposition.NMF)
    ],
    "lasso": lambda: [
        linear_model.Lasso(1e-3).fit(X, Y).coef_,
        linear_model.HuberRegressor().fit(X, Y).coef_,
    ],
    "svr": lambda: [svm.SVR().fit(X[:200], Y[:200]).predict(X)],
    "kriging": lambda: (
        gaussian_process.GaussianProcessRegressor().fit(X[:90], Y[:90]).predict(X, True)
    ),
    "neighbours": lambda: (
        neighbors.NearestNeighbors(algorithm="brute").fit(np.round(X * 3)).kneighbors()
    ),
    "isomap": lambda: [manifold.Isomap(n_neighbors=9).fit_transform(X[:120])],
    "perceptron": lambda: (
        neural_network.MLPRegressor(max_iter=5, activation="tanh", **SEEDED).fit(X, Y).coefs_
    ),
    "boosting": lambda: [ensemble.HistGradientBoostingRegressor(max_iter=5).fit(X, Y).predict(X)],
    "forest": lambda: [ensemble.RandomForestRegressor(12, n_jobs=2, **SEEDED).fit(X, Y).predict(X)],
    "bagging": lambda: [ensemble.BaggingRegressor(n_jobs=-1, **SEEDED).fit(X, Y).predict(X)],
}

warnings.simplefilter("ignore")
for name, step in STEPS.items():
    if name.startswith(tuple(sys.argv[1:]) or ""):
        total = hashlib.sha256()
        for result in step():
            total.update(np.ascontiguousarray(result).tobytes())
        print(name, total.hexdigest()[:12])

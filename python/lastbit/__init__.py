"""Elementary functions within one ulp, and triangular solves, with the same bits everywhere.

The functions are NumPy ufuncs, under NumPy's names and C's: `arcsinh` is also `asinh`. Each one's
docstring gives its bound in each type.
"""

from . import _methods
from ._cast import cast as cast
from ._core import *  # noqa: F403
from ._core import __version__ as __version__
from ._core import backend as backend
from ._core import set_backend as set_backend
from ._core import set_threads as set_threads
from ._core import threads as threads
from ._kernels import device_source as device_source
from ._kernels import get_include as get_include
from ._solve import solve_triangular as solve_triangular

_methods.install()

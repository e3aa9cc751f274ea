"""NumPy knows the names of ml_dtypes' types only once that has been imported, which is slow."""

import importlib

FP8 = {"float8_e4m3fn": "e4m3", "float8_e5m2": "e5m2"}


def import_if_named(dtype: object) -> None:
    if isinstance(dtype, str) and dtype in ("bfloat16", *FP8):
        importlib.import_module("ml_dtypes")

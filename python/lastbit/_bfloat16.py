"""NumPy knows the name "bfloat16" only once ml_dtypes has been imported, which is slow."""

import importlib


def import_if_named(dtype: object) -> None:
    if isinstance(dtype, str) and dtype == "bfloat16":
        importlib.import_module("ml_dtypes")

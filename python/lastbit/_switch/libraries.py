"""Checks what the dynamic linker has done: that calls of the C library's functions and of the
wheels' OpenBLAS have come to us, and that there is no other BLAS."""

from __future__ import annotations

import os
import sys

from .settings import ALLOWED, Refusal, with_advice

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    Object = tuple[bytes, int, int]  # a path, and the start and the end of its addresses

KNOWN = (
    "liblastbit_switch",
    "liblastbit_lapack",
    "libm.",
    "libscipy_openblas",
    "libomp",
    "libiomp",
)

# A library that has one of these is a BLAS or a LAPACK.
SIGNS = ("dgemm_", "sgemm_", "cblas_dgemm", "cblas_sgemm", "dgemm_64_", "cblas_dgemm64_", "dgesv_")

# We lack these, and glibc's have other bits without FMA.
BESSEL = {kind + order + type_ for kind in "jy" for order in "01n" for type_ in ("", "f")}

# These must call our BLAS. Without one, NumPy has routines of its own.
CALLERS = ("_multiarray_umath.", "_umath_linalg.", "_fblas.", "_flapack.")


def _name(path: bytes) -> str:
    return os.fsdecode(os.path.basename(path)) or "python"


def _is_pytorchs(path: bytes) -> bool:
    """Its operators are ours or are refused, whatever its libraries could do."""
    folder = os.path.dirname(os.path.realpath(path))
    return "torch" in sys.modules and folder.endswith((b"/torch/lib", b"/torch.libs"))


class Check:
    """A call looks at the objects that are new, and raises the first fault that was ever found."""

    def __init__(
        self,
        loaded: Callable[[], list[Object]],
        imports: Callable[[bytes, int, int], list[str]],
        address: Callable[[bytes, str], int],
    ) -> None:
        self.loaded, self.imports, self.address = loaded, imports, address
        self.seen: set[Object] = set()
        self.known: dict[str, list[Object]] = {start: [] for start in KNOWN}
        self.fault: str | None = None

    def __call__(self) -> None:
        new = [each for each in self.loaded() if each not in self.seen]
        self.seen.update(new)
        for each in new:
            for start, objects in self.known.items():
                objects += [each] * _name(each[0]).startswith(start)
        for each in new:
            for cause in self._faults(each):
                name = _name(each[0]).replace("-", ".").partition(".")[0]
                if not (self.fault or name in ALLOWED or _is_pytorchs(each[0])):
                    self.fault = with_advice(f"{os.fsdecode(each[0]) or name} {cause}", name)
        if self.fault:
            raise Refusal(self.fault)

    def has_lazy_openmp(self) -> bool:
        """LLVM's runtime and Intel's read their settings at their first use."""
        return bool(self.known["libomp"] or self.known["libiomp"])

    def _has(self, one: Object, name: str) -> bool:
        return one[1] <= self.address(one[0], name) < one[2]

    def _calls(self, path: bytes, callee: str) -> list[str]:
        return [name for _, *span in self.known[callee] for name in self.imports(path, *span)]

    def _is_ours(self, name: str) -> bool:
        """Code that was built with -ffast-math may call exp as __exp_finite."""
        name = name[2:-7] if name.endswith("_finite") else name
        return any(self._has(ours, name) for ours in self.known["liblastbit_switch"])

    def _faults(self, one: Object) -> Iterator[str]:
        path, name = one[0], _name(one[0])
        if name.startswith(("liblastbit", "libscipy_openblas", "libm.", "libmvec.", "linux-")):
            return
        if any(self._has(one, sign) for sign in SIGNS):
            yield "is another BLAS or LAPACK, whose bits depend on the processor"
        if name.startswith(CALLERS) and not self._calls(path, "liblastbit_lapack"):
            yield "does not call a BLAS as PyPI's wheels do, so ours cannot serve it"
        for routine in self._calls(path, "libscipy_openblas"):
            if not routine.startswith("scipy_openblas_"):  # which are its settings
                yield f"calls OpenBLAS's {routine}, and not that of lastbit-lapack"
        for function in self._calls(path, "libm."):
            if self._is_ours(function) or (function in BESSEL and "libgfortran" not in name):
                yield f"calls the system's {function}, whose bits depend on the processor"

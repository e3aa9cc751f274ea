"""What a row of the BLAS's table says."""

from dataclasses import dataclass

from ..registry import TYPES, Type

OPTIONS = ("layout", "side", "uplo", "trans", "transa", "transb", "diag")
SIZES = ("m", "n", "k", "kl", "ku")


@dataclass(frozen=True)
class Parameter:
    name: str
    access: str  # "*" for an array that is read, "&" for one that is written, or nothing
    type: Type  # if it is an array or a number

    @property
    def is_option(self) -> bool:
        return self.name in OPTIONS

    @property
    def is_integer(self) -> bool:
        return self.name in SIZES or self.name.startswith(("ld", "inc"))

    @property
    def is_number(self) -> bool:
        return not (self.access or self.is_option or self.is_integer)


@dataclass(frozen=True)
class Routine:
    """`function` is written once in src/blas, and is lb_blas_FUNCTION_TYPE in each type. It takes
    the parameters of CBLAS, with int64_t for integers and with numbers by value.

    A routine that has a layout is checked before its function is called. Its options must be valid,
    its sizes not negative, its increments not zero, and the arrays that it touches not null."""

    function: str
    names: str  # in f32, f64, cf32 and cf64, with "-" where there is none
    parameters: str  # "*x" is an array that is read, "&y" is written, and "alpha:real" is real
    result: str = ""  # "same", "real", "f64", "index", which counts from 1, or LAPACK's "info"
    lda: str = ""  # the least leading dimensions, in C, which may use blas/checks.h
    ldb: str = ""
    ldc: str = ""
    complex_trans: str = ""  # if it is set, a complex type takes only this and LB_NO_TRANS

    def forms(self) -> list["Form"]:
        pairs = zip(self.names.split(), ("f32", "f64", "cf32", "cf64"), strict=True)
        return [Form(self, name, TYPES[kind]) for name, kind in pairs if name != "-"]


@dataclass(frozen=True)
class Form:
    """A routine in one type."""

    routine: Routine
    name: str
    type: Type

    @property
    def function(self) -> str:
        return f"lb_blas_{self.routine.function}_{self.type.name}"

    @property
    def real(self) -> Type:
        return TYPES[self.type.name.removeprefix("c")]

    @property
    def parameters(self) -> list[Parameter]:
        words = (word.partition(":") for word in self.routine.parameters.split())
        return [
            Parameter(
                word.lstrip("*&"), word[0] * (word[0] in "*&"), self.real if real else self.type
            )
            for word, _, real in words
        ]

    @property
    def is_checked(self) -> bool:
        return self.routine.parameters.startswith("layout")

    @property
    def result(self) -> str:
        """The C type that the function returns."""
        numbers = {"": "void", "same": self.type.c, "real": self.real.c, "f64": "double"}
        return numbers.get(self.routine.result, "int64_t")

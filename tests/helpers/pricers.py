"""What examples/pricer.c and its Fortran twin must print everywhere, and tests/libm/operators.c."""

from helpers.shell import ROOT

C_PRICER, FORTRAN_PRICER = ROOT / "examples/pricer.c", ROOT / "examples/pricer.f90"
PRICE = "price 9.5215, hash C6BF55042FAE653C\n"
OPERATORS = "673FF3A48FDB3B5B\n"  # from GCC 12's runtime library on x86-64

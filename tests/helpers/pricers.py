"""What examples/pricer.c and its Fortran twin must print, everywhere."""

from helpers.shell import ROOT

C_PRICER, FORTRAN_PRICER = ROOT / "examples/pricer.c", ROOT / "examples/pricer.f90"
PRICE = "price 9.5215, hash C6BF55042FAE653C\n"

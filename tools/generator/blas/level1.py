"""The routines on vectors. BLAS checks none of their arguments."""

from .rows import Routine

ROUTINES: list[Routine] = []

"""The routines on vectors. BLAS checks none of their arguments."""

from .rows import Routine

ROUTINES = [
    Routine("axpy", "saxpy daxpy caxpy zaxpy", "n alpha *x incx &y incy"),
    Routine("scal", "sscal dscal cscal zscal", "n alpha &x incx"),
    Routine("real_scal", "- - csscal zdscal", "n alpha:real &x incx"),
    Routine("copy", "scopy dcopy ccopy zcopy", "n *x incx &y incy"),
    Routine("swap", "sswap dswap cswap zswap", "n &x incx &y incy"),
    Routine("rot", "srot drot csrot zdrot", "n &x incx &y incy c:real s:real"),
    Routine("rotg", "srotg drotg crotg zrotg", "&a &b &c:real &s"),
    Routine("rotm", "srotm drotm - -", "n &x incx &y incy *h"),
    Routine("rotmg", "srotmg drotmg - -", "&d1 &d2 &x1 y1 &param"),
    Routine("dotu", "sdot ddot cdotu zdotu", "n *x incx *y incy", "same"),
    Routine("dotc", "- - cdotc zdotc", "n *x incx *y incy", "same"),
    Routine("wide_dot", "dsdot - - -", "n *x incx *y incy", "f64"),
    Routine("offset_dot", "sdsdot - - -", "n offset *x incx *y incy", "same"),
    Routine("nrm2", "snrm2 dnrm2 scnrm2 dznrm2", "n *x incx", "real"),
    Routine("asum", "sasum dasum scasum dzasum", "n *x incx", "real"),
    Routine("abs1", "- - scabs1 dcabs1", "*z", "real"),
    Routine("iamax", "isamax idamax icamax izamax", "n *x incx", "index"),
]

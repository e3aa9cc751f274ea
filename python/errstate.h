/* What NumPy's error state says about underflow. */
#pragma once

/* 1 if np.geterr() ignores underflow in this context, as it does by default, and 0 if it does not
   or that cannot be told. It needs the GIL, and gives -1 when it has set an exception. */
int numpy_ignores_underflow(void);

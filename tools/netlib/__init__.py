"""The build of reference LAPACK, which docs/lapack.md describes."""

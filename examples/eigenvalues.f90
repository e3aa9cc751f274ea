! The eigenvalues of a Hilbert matrix from LAPACK, and the bits of the smallest, which is all noise.
program eigenvalues
    use iso_fortran_env, only: int64, real64
    implicit none
    integer, parameter :: n = 100
    real(real64) :: a(n, n), w(n), work(64*n)
    integer :: i, j, info

    a = reshape([((1/real(i + j - 1, real64), i=1, n), j=1, n)], [n, n])
    call dsyev('N', 'L', n, a, n, w, work, size(work), info)
    if (info /= 0) error stop 'dsyev failed'
    print '(a, f8.6, a, z16)', 'largest ', w(n), ', smallest ', transfer(w(1), 1_int64)
end program

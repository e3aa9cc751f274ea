! The twin of pricer.c, in Fortran that knows nothing of lastbit. It prints the same hash.
program pricer
    use, intrinsic :: iso_fortran_env, only: int32, int64, real64
    implicit none
    integer, parameter :: paths = 512
    real(real64) :: spot, strike, rate, volatility, years, drift, spread, normal, price
    real(real64) :: u(paths), v(paths), gains(paths), sums(paths), total
    integer(int64) :: hash
    integer :: blocks, block, i, path
    character(16) :: word

    spot = 100
    strike = 105
    rate = 0.03_real64
    volatility = 0.2_real64
    years = 1.5_real64
    drift = (rate - (0.5_real64 * volatility) * volatility) * years
    spread = volatility * sqrt(years)
    blocks = 256
    call get_command_argument(1, word)
    if (word /= '') read (word, *) blocks

    sums = 0
    do block = 0, blocks - 1
        do i = 1, paths
            path = block * paths + i - 1
            u(i) = uniform(2 * path)
            v(i) = uniform(2 * path + 1)
        end do
        do i = 1, paths
            normal = sqrt(-2 * log(u(i))) * cos(6.283185307179586_real64 * v(i))
            gains(i) = spot * exp(drift + spread * normal) - strike
        end do
        sums = sums + max(gains, 0.0_real64)
    end do

    total = 0
    hash = 0
    do i = 1, paths
        total = total + sums(i)
        hash = ieor(ishftc(hash, 7), transfer(sums(i), hash))
    end do
    price = (exp(-rate * years) * total) / (real(blocks, real64) * paths)
    print '(a, f0.4, a, z16.16)', 'price ', price, ', hash ', ieor(hash, transfer(price, hash))

contains

    ! The low 32 bits of a product, since Fortran has no integers that wrap around.
    elemental function times(a, b)
        integer(int32), intent(in) :: a, b
        integer(int32) :: times
        times = int(shifta(shiftl(int(a, int64) * b, 32), 32), int32)
    end function

    elemental function uniform(counter)
        integer(int32), intent(in) :: counter
        real(real64) :: uniform
        integer(int32) :: x
        x = times(counter, int(z'2c9277b5'))
        x = times(ieor(x, shiftr(x, 15)), int(z'5f356495'))
        x = times(ieor(x, shiftr(x, 13)), int(z'32c446bd'))
        uniform = (shiftr(ieor(x, shiftr(x, 16)), 1) + 0.5_real64) * 2.0_real64**(-31)
    end function
end program

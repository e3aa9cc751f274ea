! Fortran leaves these intrinsics open at NaNs, at zeros of two signs
! and beyond the integers, and there x86-64 and Arm disagree. LAPACK is
! compiled with the definitions below in their place. Other arguments,
! such as integers, still go to the intrinsic.
!
! This is the body of a module, in which wp is the kind of real. It
! reads the same in fixed form and in free form.
      private
      public larger, smaller, signed, truncated, rounded

      interface larger
         module procedure larger_of_2, larger_of_3, larger_of_more
      end interface
      interface smaller
         module procedure smaller_of_2, smaller_of_3, smaller_of_more
      end interface
      interface signed
         module procedure with_sign_of
      end interface
      interface truncated
         module procedure truncated_real
      end interface
      interface rounded
         module procedure rounded_real
      end interface

      contains

! MAX and MIN pass a NaN on, and take the first of equal arguments.
      elemental real(wp) function larger_of_2(a, b) result(r)
         real(wp), value :: a, b
         r = merge(b, a, b > a)
         if (b /= b) r = b
      end function

      elemental real(wp) function larger_of_3(a, b, c) result(r)
         real(wp), value :: a, b, c
         r = larger_of_2(larger_of_2(a, b), c)
      end function

      pure real(wp) function larger_of_more(a,b,c,d,e,f,g,h) result(r)
         real(wp), intent(in) :: a, b, c, d
         real(wp), intent(in), optional :: e, f, g, h
         r = larger_of_2(larger_of_3(a, b, c), d)
         if (present(e)) r = larger_of_2(r, e)
         if (present(f)) r = larger_of_2(r, f)
         if (present(g)) r = larger_of_2(r, g)
         if (present(h)) r = larger_of_2(r, h)
      end function

      elemental real(wp) function smaller_of_2(a, b) result(r)
         real(wp), value :: a, b
         r = merge(b, a, b < a)
         if (b /= b) r = b
      end function

      elemental real(wp) function smaller_of_3(a, b, c) result(r)
         real(wp), value :: a, b, c
         r = smaller_of_2(smaller_of_2(a, b), c)
      end function

      pure real(wp) function smaller_of_more(a,b,c,d,e,f,g,h) result(r)
         real(wp), intent(in) :: a, b, c, d
         real(wp), intent(in), optional :: e, f, g, h
         r = smaller_of_2(smaller_of_3(a, b, c), d)
         if (present(e)) r = smaller_of_2(r, e)
         if (present(f)) r = smaller_of_2(r, f)
         if (present(g)) r = smaller_of_2(r, g)
         if (present(h)) r = smaller_of_2(r, h)
      end function

! SIGN takes every NaN as positive, since x86-64 makes negative ones.
      elemental real(wp) function with_sign_of(a, b) result(r)
         real(wp), value :: a, b
         r = merge(abs(a), sign(a, b), b /= b)
      end function

! INT and NINT give the lowest integer if the result is out of range,
! as x86-64 does.
      elemental integer function truncated_real(a) result(n)
         real(wp), value :: a
         n = -huge(n) - 1
         if (abs(a) < 2.0_wp**digits(n)) n = int(a)
      end function

      elemental integer function rounded_real(a) result(n)
         real(wp), value :: a
         n = truncated_real(anint(a))
      end function

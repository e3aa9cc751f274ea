# The builds of src/runtime/builds.h, each with its lane header and its flags.
macro(lastbit_build build lanes)
    list(APPEND LASTBIT_BUILDS ${build})
    list(APPEND builds_and_lanes ${build}:${lanes})
    set(LASTBIT_LANES_${build} ${lanes})
    set(LASTBIT_FLAGS_${build} ${ARGN})
endmacro()

set(LASTBIT_BUILDS)
set(builds_and_lanes)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
    # The baseline spends its time in emulating fma, so it is built small. The sanitizers see its twin, so
    # it is then not worth optimising. GCC inlines only short functions there, but all of those.
    if(CMAKE_C_COMPILER_ID STREQUAL GNU)
        set(short_inlining --param=inline-unit-growth=150 --param=max-inline-insns-single=48
            --param=inline-heuristics-hint-percent=100)
    endif()
    lastbit_build(scalar scalar -DLB_COMPACT $<$<CONFIG:Release>:-O2> ${short_inlining}
        $<$<BOOL:${LASTBIT_SANITIZE}>:-O0>)
    list(APPEND LASTBIT_UNWATCHED scalar)
    lastbit_build(scalar_fma scalar -mfma)
    # Left to itself, GCC copies lane values in 16-byte pieces, so that loading one back stalls. It
    # builds integer constants inside loops, on the port that shuffles need. And it orders
    # instructions only after it has run out of registers. The last flag shortens the way in which
    # a function aligns its stack.
    include(CheckCCompilerFlag)
    check_c_compiler_flag(-mmove-max=256 LASTBIT_HAS_MOVE_MAX)
    if(LASTBIT_HAS_MOVE_MAX)
        set(whole_moves -mmove-max=256 -mstore-max=256)
    endif()
    if(CMAKE_C_COMPILER_ID STREQUAL GNU)
        set(LASTBIT_LOOP_FLAGS -mtune-ctrl=^inter_unit_moves_to_vec -fschedule-insns -fsched-pressure
            -maccumulate-outgoing-args)
        # Until late, GCC sees a lane value's registers as memory. A long search for stores that it
        # could forward takes a fifth of its time, and finds none.
        list(APPEND LASTBIT_LOOP_FLAGS --param=sccvn-max-alias-queries-per-access=40)
    endif()
    # On Windows, GCC does not align the stack for the vectors that it keeps there.
    if(WIN32 AND CMAKE_C_COMPILER_ID STREQUAL GNU)
        set(unaligned_moves -Wa,-muse-unaligned-vector-move)
    endif()
    lastbit_build(avx2 avx2 -mfma -mavx2 -mf16c ${whole_moves} ${unaligned_moves})
    if(LASTBIT_AVX512)
        lastbit_build(avx512 avx512 -mfma -mavx512f -mavx512dq -mavx512bw -mavx512vl ${unaligned_moves})
    endif()
    set(LASTBIT_INTRINSICS_avx2 <immintrin.h>)
    set(LASTBIT_INTRINSICS_avx512 <immintrin.h>)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64)$")
    lastbit_build(scalar scalar)
    lastbit_build(neon neon)
    set(LASTBIT_INTRINSICS_neon <arm_neon.h>)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "^wasm")
    lastbit_build(scalar scalar -DLB_COMPACT)
else()
    lastbit_build(scalar scalar)
endif()

# Cross-compiles for WebAssembly with Debian's clang, lld, wasi-libc and libclang-rt-dev-wasm32:
# cmake --toolchain cmake/wasi.cmake
list(APPEND CMAKE_MODULE_PATH ${CMAKE_CURRENT_LIST_DIR})
set(CMAKE_SYSTEM_NAME WASI)
set(CMAKE_SYSTEM_PROCESSOR wasm32)
set(CMAKE_C_COMPILER clang)
set(CMAKE_C_COMPILER_TARGET wasm32-wasi)
set(CMAKE_EXE_LINKER_FLAGS_INIT -Wl,-z,stack-size=1048576) # The linker's 64 KiB leaves the program none.
set(BUILD_SHARED_LIBS OFF CACHE BOOL "")
set(LASTBIT_OPENCL OFF CACHE BOOL "")

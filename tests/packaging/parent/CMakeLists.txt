# A careless parent project, which takes lastbit from the git URL in REPOSITORY.
cmake_minimum_required(VERSION 3.21)
project(parent C)
string(APPEND CMAKE_C_FLAGS " -Ofast -ffast-math -funsafe-math-optimizations")
string(APPEND CMAKE_SHARED_LINKER_FLAGS " -Ofast")
add_compile_options(-O0) # to save time; the link does not see it
set(flags_before "${CMAKE_C_FLAGS} ${CMAKE_BUILD_TYPE} ${BUILD_SHARED_LIBS}")

include(FetchContent)
FetchContent_Declare(lastbit GIT_REPOSITORY ${REPOSITORY} GIT_TAG main)
FetchContent_MakeAvailable(lastbit)

get_directory_property(options COMPILE_OPTIONS)
get_target_property(passed_on lastbit INTERFACE_COMPILE_OPTIONS)
if(NOT options STREQUAL -O0 OR passed_on OR NOT flags_before STREQUAL "${CMAKE_C_FLAGS} ${CMAKE_BUILD_TYPE} ${BUILD_SHARED_LIBS}")
    message(FATAL_ERROR "lastbit changed its parent's settings")
endif()

add_executable(first ${lastbit_SOURCE_DIR}/examples/first.c)
target_link_libraries(first PRIVATE lastbit::lastbit)

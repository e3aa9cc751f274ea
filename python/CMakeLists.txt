find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter Development.Module NumPy)
Python3_add_library(_core MODULE WITH_SOABI
    errstate.c exact.c intercept.c loop.c module.c promotion.c solve.c ufuncs.c warnings.c)
lastbit_target(_core)
set_target_properties(_core PROPERTIES C_VISIBILITY_PRESET hidden)
target_link_libraries(_core PRIVATE lastbit Python3::NumPy m)
target_compile_options(_core PRIVATE -O3) # in any build type, as its loops must be vectorised
target_link_options(_core PRIVATE -Wl,--exclude-libs,ALL)

if(SKBUILD)
    install(TARGETS _core DESTINATION lastbit)
    install(FILES ${LASTBIT_GENERATED}/_core.pyi DESTINATION lastbit)
    install(FILES ${LASTBIT_GENERATED}/include/lastbit/device.h DESTINATION lastbit/include/lastbit)
endif()

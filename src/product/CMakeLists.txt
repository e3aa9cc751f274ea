target_sources(lastbit PRIVATE schedule.c ${entries}/host_products.c)

foreach(type f32 f64 cf32 cf64)
    lastbit_matrix_kernels(products ${type} ../matrix/microkernel.c blocked.c direct.c thin.c)
endforeach()
foreach(type bf16 f16)
    lastbit_matrix_kernels(products ${type} blocked.c thin.c)
endforeach()

# weft-opt has the Arm back end too, so that passes can be tested for that target on any machine.
execute_process(COMMAND ${LLVM_TOOLS_BINARY_DIR}/llvm-config --link-static --libfiles aarch64codegen
                OUTPUT_VARIABLE arm_archives OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
separate_arguments(arm_archives)
list(TRANSFORM arm_archives PREPEND "${CMAKE_SYSROOT}")

add_library(weft_compiler_tools STATIC fragment.cpp print_shapes.cpp)
target_link_libraries(weft_compiler_tools PUBLIC weft_compiler weft_llvm)
target_link_options(weft_compiler_tools INTERFACE -Wl,--gc-sections)
target_precompile_headers(weft_compiler_tools REUSE_FROM weft_compiler)

add_executable(weft-opt weft_opt.cpp)
target_link_libraries(weft-opt PRIVATE weft_compiler_tools ${arm_archives})

add_executable(weft-prices weft_prices.cpp)
target_link_libraries(weft-prices PRIVATE weft_compiler_tools)

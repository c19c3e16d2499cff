# `cmake --build B --target fuzz_spirv` runs the reader's fuzzer for WEFT_FUZZ_SECONDS.
if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  return()
endif()

# The reader is compiled again, with sanitizers and with the assertions in LLVM's headers.
file(GLOB reader CONFIGURE_DEPENDS ../*.cpp)
add_executable(spirv_fuzzer EXCLUDE_FROM_ALL reader_fuzzer.cpp mutate_module.cpp ${reader})
set_target_properties(spirv_fuzzer PROPERTIES EXPORT_COMPILE_COMMANDS OFF)  # or clang-tidy would see it twice
target_link_libraries(spirv_fuzzer PRIVATE weft_compiler weft_llvm)
target_include_directories(spirv_fuzzer PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/..)
target_precompile_headers(spirv_fuzzer PRIVATE ${PROJECT_SOURCE_DIR}/compiler/ir/basics.h)
target_compile_definitions(spirv_fuzzer PRIVATE _GLIBCXX_ASSERTIONS)
target_compile_options(spirv_fuzzer PRIVATE -O1 -UNDEBUG -fsanitize=fuzzer,address,undefined -fno-sanitize=vptr,enum
                       -fno-sanitize-recover=all)
# libFuzzer refers only weakly to `operator new`, which would leave its wrappers in isolation.cpp out.
target_link_options(spirv_fuzzer PRIVATE -fsanitize=fuzzer,address,undefined LINKER:--gc-sections,-u,__wrap__Znam)
set_source_files_properties(mutate_module.cpp PROPERTIES COMPILE_OPTIONS -fno-sanitize=fuzzer SKIP_PRECOMPILE_HEADERS ON)

# It starts from the modules that the conformance tests make.
set(corpus ${CMAKE_CURRENT_BINARY_DIR}/corpus)
add_custom_target(fuzz_spirv
  COMMAND ${CMAKE_COMMAND} -E make_directory ${corpus}
  COMMAND ${CMAKE_COMMAND} -E env SPIRV_CORPUS=${corpus} ${CMAKE_CTEST_COMMAND} --test-dir ${PROJECT_BINARY_DIR} -R ^spirv.loop
  COMMAND spirv_fuzzer -max_total_time=${WEFT_FUZZ_SECONDS} -max_len=16384 -timeout=10 ${corpus}
  DEPENDS weft_driver USES_TERMINAL VERBATIM)

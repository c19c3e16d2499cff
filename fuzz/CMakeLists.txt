# A fuzzer for each parser that Weft has of its own. `scripts/test --fuzz` builds and runs them.
if(NOT WEFT_TESTS OR NOT CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  return()
endif()

add_custom_target(fuzzers DEPENDS weft_driver)

# weft_add_fuzzer(NAME PARSER...) is NAME.cpp. The parser's sources are compiled again, with sanitizers and with the
# assertions in LLVM's headers, and take the place of those in the libraries.
function(weft_add_fuzzer name)
  list(TRANSFORM ARGN PREPEND ${PROJECT_SOURCE_DIR}/)
  file(GLOB parser CONFIGURE_DEPENDS ${ARGN})
  add_library(${name}_parser OBJECT EXCLUDE_FROM_ALL ${parser})
  # Or clang-tidy would see them twice.
  set_target_properties(${name}_parser PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  target_link_libraries(${name}_parser PUBLIC weft_platform weft_llvm)
  target_compile_definitions(${name}_parser PUBLIC _GLIBCXX_ASSERTIONS)
  target_compile_options(${name}_parser PUBLIC -O1 -gline-tables-only -UNDEBUG -fsanitize=fuzzer,address,undefined
                         -fno-sanitize=vptr,enum -fno-sanitize-recover=all)

  add_executable(${name}_fuzzer EXCLUDE_FROM_ALL ${name}.cpp fuzzer.cpp)
  set_target_properties(${name}_fuzzer PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  target_link_libraries(${name}_fuzzer PRIVATE ${name}_parser)
  # libFuzzer refers only weakly to `operator new`, which would leave its wrappers in isolation.cpp out.
  target_link_options(${name}_fuzzer PRIVATE -fsanitize=fuzzer,address,undefined LINKER:--gc-sections,-u,__wrap__Znam)
  add_dependencies(fuzzers ${name}_fuzzer)
endfunction()

weft_add_fuzzer(binary compiler/frontend/binary.cpp)
weft_add_fuzzer(cache compiler/ir/schedule_text.cpp platform/code/build_entry.cpp platform/code/disk_cache.cpp
                platform/code/facts.cpp platform/code/ledger.cpp)
weft_add_fuzzer(options compiler/frontend/options.cpp)
weft_add_fuzzer(printf compiler/builtins/host_printf.cpp)

weft_add_fuzzer(spirv compiler/spirv/*.cpp)
target_include_directories(spirv_parser PRIVATE ${PROJECT_BINARY_DIR}/compiler/spirv)
target_precompile_headers(spirv_parser PRIVATE ${PROJECT_SOURCE_DIR}/compiler/ir/basics.h)
target_sources(spirv_fuzzer PRIVATE mutate_module.cpp)
set_source_files_properties(mutate_module.cpp PROPERTIES COMPILE_OPTIONS -fno-sanitize=fuzzer)

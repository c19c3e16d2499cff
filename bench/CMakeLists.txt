find_package(benchmark REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenCL REQUIRED)
find_file(WEFT_CHART_JS chart.min.js PATHS /usr/share/javascript/chart.js REQUIRED)

# The kernels and the parts of the HTML report are built in, so that `weft` needs no data files.
file(GLOB embedded CONFIGURE_DEPENDS workloads/*.cl probes/*.cl report/page/*)
list(APPEND embedded ${WEFT_CHART_JS})
foreach(path IN LISTS embedded)
  cmake_path(GET path FILENAME name)
  string(MAKE_C_IDENTIFIER "weft_file_${name}" symbol)
  string(APPEND embedded_files "\\\n  X(${symbol}, \"${name}\", \"${path}\")")
endforeach()
configure_file(framework/embedded.cpp.in embedded.cpp @ONLY)
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp PROPERTIES OBJECT_DEPENDS "${embedded}")

# An object library, because workloads register themselves and nothing else refers to them.
weft_sources(sources)
add_library(weft_bench OBJECT ${sources} ${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp)
target_link_libraries(weft_bench
  PUBLIC benchmark::benchmark fmt::fmt nlohmann_json::nlohmann_json OpenCL::OpenCL Threads::Threads)
target_precompile_headers(weft_bench PRIVATE
  <algorithm> <array> <chrono> <cmath> <filesystem> <functional> <map> <memory> <numbers> <numeric> <optional> <span>
  <string> <vector> <fmt/core.h>)

# What `weft compare` loads into a program to time another driver.
add_library(weft_timing MODULE tools/timing_layer.cpp)
target_include_directories(weft_timing SYSTEM PRIVATE ${OpenCL_INCLUDE_DIRS})
target_compile_options(weft_timing PRIVATE -Wno-deprecated-declarations)
target_link_options(weft_timing PRIVATE LINKER:-z,nodelete)
install(TARGETS weft_timing LIBRARY DESTINATION lib)

file(GLOB yardsticks CONFIGURE_DEPENDS yardsticks/*.cpp)
set_source_files_properties(${yardsticks} PROPERTIES
  COMPILE_OPTIONS "-O3;-ffp-contract=fast;-fno-math-errno;-Wno-psabi" SKIP_PRECOMPILE_HEADERS ON)

# weft_command_test(NAME PYTEST_ARGUMENTS...) runs tests of the `weft` that was just built, from the current folder.
function(weft_command_test name)
  add_test(NAME ${name} COMMAND /usr/bin/python3 -B -m pytest -q -p no:cacheprovider ${ARGN}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES TIMEOUT 900 ENVIRONMENT "PYTHONPATH=${PROJECT_SOURCE_DIR};WEFT_CACHE=0;WEFT_VERIFY=1"
                       ENVIRONMENT_MODIFICATION PATH=path_list_prepend:${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
endfunction()

if(WEFT_TESTS)
  weft_command_test(bench.workloads tests)
endif()

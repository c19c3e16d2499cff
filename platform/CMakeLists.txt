find_package(OpenCL REQUIRED)
find_library(WEFT_HWLOC hwloc REQUIRED)

add_library(weft_platform STATIC)
weft_sources(sources)
target_sources(weft_platform PRIVATE ${sources})
target_include_directories(weft_platform SYSTEM PUBLIC ${OpenCL_INCLUDE_DIRS})
target_compile_definitions(weft_platform PRIVATE WEFT_VERSION="${PROJECT_VERSION}")
target_link_libraries(weft_platform PUBLIC weft_executors weft_compiler PRIVATE ${WEFT_HWLOC})
target_precompile_headers(weft_platform PRIVATE
  <CL/cl.h> <algorithm> <atomic> <boost/container/small_vector.hpp> <chrono> <filesystem> <fstream> <functional> <map>
  <memory> <mutex> <optional> <span> <string> <thread> <vector>)

if(WEFT_TESTS)
  add_executable(platform_tests tests/contest_test.cpp tests/entries_test.cpp tests/topology_test.cpp)
  target_link_options(platform_tests PRIVATE LINKER:--gc-sections)
  target_link_libraries(platform_tests PRIVATE weft_platform ${WEFT_HWLOC} GTest::gtest_main)
  target_compile_options(platform_tests PRIVATE -O0)
  set_target_properties(platform_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  add_test(NAME platform_tests COMMAND ${weft_launcher} $<TARGET_FILE:platform_tests> --gtest_brief=1)
  weft_label_tests(sanitized platform_tests NEEDS platform_tests)
endif()

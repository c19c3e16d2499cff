find_package(Boost 1.74 REQUIRED CONFIG)
find_library(WEFT_BOOST_CONTEXT NAMES libboost_context.a boost_context REQUIRED)

add_library(weft_executors STATIC)
weft_sources(sources)
target_sources(weft_executors PRIVATE ${sources})
target_link_libraries(weft_executors PUBLIC Boost::headers Threads::Threads PRIVATE ${WEFT_BOOST_CONTEXT})
target_precompile_headers(weft_executors PRIVATE <algorithm> <atomic> <chrono> <functional> <memory> <mutex> <vector>)

if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  # That check reads a tag in front of each function that is called, and generated code has none.
  target_compile_options(weft_executors PRIVATE -fno-sanitize=function)
endif()
# Sanitizers lose track of code that switches stacks.
set_source_files_properties(fiber/fiber_executor.cpp system/stack.cpp
  PROPERTIES COMPILE_OPTIONS -fno-sanitize=all SKIP_PRECOMPILE_HEADERS ON)

if(WEFT_TESTS)
  add_executable(executor_tests tests/worker_pool_test.cpp tests/tiling_test.cpp)
  target_link_libraries(executor_tests PRIVATE weft_executors GTest::gtest_main)
  target_compile_options(executor_tests PRIVATE -O0)
  set_target_properties(executor_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  add_test(NAME executor_tests COMMAND ${weft_launcher} $<TARGET_FILE:executor_tests> --gtest_brief=1)
  weft_label_tests(sanitized executor_tests NEEDS executor_tests)
  weft_label_tests(emulated executor_tests NEEDS executor_tests)
endif()

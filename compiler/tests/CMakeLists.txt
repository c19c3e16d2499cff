add_executable(frame_test schedule_test.cpp table_test.cpp verifier_test.cpp)
target_link_libraries(frame_test PRIVATE weft_compiler_tools GTest::gmock GTest::gtest_main)
target_compile_options(frame_test PRIVATE -O0)
target_compile_definitions(frame_test PRIVATE WEFT_PASS_TESTS="${CMAKE_CURRENT_SOURCE_DIR}/passes")
set_target_properties(frame_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
add_test(NAME frame_test COMMAND frame_test --gtest_brief=1)
set_tests_properties(frame_test PROPERTIES TIMEOUT ${weft_test_seconds})
weft_label_tests(sanitized frame_test NEEDS frame_test)

# The command stands for a program that goes wrong only when two optimisations are both on.
add_test(NAME bisect COMMAND ${PROJECT_SOURCE_DIR}/scripts/bisect
                             sh -c "echo $WEFT_DISABLE | tr , '\\n' | grep -qxE 'guesses|unroll'")
set_tests_properties(bisect PROPERTIES ENVIRONMENT WEFT=$<TARGET_FILE:weft>
                     PASS_REGULAR_EXPRESSION "only these on: guesses unroll\n")

# The rest needs the x86 back end.
if(NOT CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  return()
endif()
target_sources(frame_test PRIVATE shuffle_test.cpp)

# passes/ has IR for one pass at a time, and pipeline/ has kernels for all of them together.
find_program(WEFT_FILECHECK FileCheck HINTS ${LLVM_TOOLS_BINARY_DIR} REQUIRED)
file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} passes/*.ll pipeline/*.cl)
foreach(file IN LISTS files)
  add_test(NAME ${file} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run_checks $<TARGET_FILE:weft-opt> ${WEFT_FILECHECK} ${file}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  weft_label_tests(sanitized ${file} NEEDS weft-opt)
endforeach()

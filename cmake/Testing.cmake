# What the folders register their tests with.

enable_testing()
find_package(GTest REQUIRED)

# What goes before a program that a test runs.
set(weft_launcher ${PROJECT_SOURCE_DIR}/cmake/launch ${CMAKE_CROSSCOMPILING_EMULATOR})

# Debian's, which sees its NumPy and PyOpenCL.
set(weft_python ${weft_launcher} ${CMAKE_SYSROOT}/usr/bin/python3 -B)

# When a test counts as hung. An emulator takes many times as long.
set(weft_test_seconds 900)
if(CMAKE_CROSSCOMPILING)
  set(weft_test_seconds 7200)
endif()

# `scripts/test --sanitize`, `--arm64` and `--nehalem` each build one of these targets and run the tests that have its label.
add_custom_target(sanitized_tests)
add_custom_target(emulated_tests)

# weft_label_tests(LABEL TEST... [NEEDS TARGET...]) adds tests of the current folder to one of those two sets.
function(weft_label_tests label)
  cmake_parse_arguments(PARSE_ARGV 1 tests "" "" NEEDS)
  set_property(TEST ${tests_UNPARSED_ARGUMENTS} APPEND PROPERTY LABELS ${label})
  add_dependencies(${label}_tests weft_driver ${tests_NEEDS})
endfunction()

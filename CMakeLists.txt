cmake_minimum_required(VERSION 3.25)

# Clang 22 is needed for the built-in library anyway, and compiles LLVM's headers faster than GCC does.
if(NOT DEFINED CMAKE_CXX_COMPILER AND NOT DEFINED ENV{CXX})
  find_program(CMAKE_C_COMPILER clang-22 REQUIRED)
  find_program(CMAKE_CXX_COMPILER clang++-22 REQUIRED)
endif()

project(Weft VERSION 0.2.0 DESCRIPTION "An OpenCL driver for multicore CPUs" LANGUAGES C CXX)

option(WEFT_TESTS "Build the tests" OFF)
option(WEFT_COVERAGE "Count how often each branch is taken" OFF)
set(WEFT_SANITIZE "" CACHE STRING "What to give -fsanitize=, such as address,undefined")

include(cmake/Toolchain.cmake)
if(WEFT_TESTS)
  include(cmake/Testing.cmake)
endif()

foreach(folder compiler executors platform icd bench cli conformance examples fuzz)
  add_subdirectory(${folder})
endforeach()

install(FILES README.md CHANGELOG.md LICENSE NOTICES.md DESTINATION share/doc/weft)
install(DIRECTORY docs examples DESTINATION share/doc/weft PATTERN CMakeLists.txt EXCLUDE PATTERN test.sh EXCLUDE)

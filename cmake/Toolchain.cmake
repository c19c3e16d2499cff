# Compiler and linker settings that every folder shares.

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# The build tree is laid out like an installation, so that `weft` finds the driver the same way in both.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

include_directories(${PROJECT_SOURCE_DIR})
add_compile_definitions(CL_TARGET_OPENCL_VERSION=300)
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -ffunction-sections -fdata-sections)

if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  add_link_options(-fuse-ld=lld)
  # Without this, ccache never reuses a file built on a precompiled header.
  add_compile_options("SHELL:-Xclang -fno-pch-timestamp")
endif()

if(WEFT_SANITIZE)
  # With assertions, those in LLVM's headers and the standard library's too. The tests take far less time than an
  # optimised build would.
  set(CMAKE_CXX_FLAGS_RELEASE "-O0 -gline-tables-only -D_GLIBCXX_ASSERTIONS")
  # LLVM is built without the type information that `vptr` reads.
  add_compile_options(-fsanitize=${WEFT_SANITIZE} -fno-sanitize=vptr -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${WEFT_SANITIZE})
  add_library(weft_sanitizer_options OBJECT ${CMAKE_CURRENT_LIST_DIR}/sanitizer_options.cpp)
  target_compile_options(weft_sanitizer_options PRIVATE -fno-sanitize=all)
  link_libraries(weft_sanitizer_options)
endif()

if(WEFT_COVERAGE)
  set(CMAKE_CXX_FLAGS_RELEASE "-O0 -DNDEBUG")
  # The counters are kept in their file, since the generator kills the processes that it is done with.
  add_compile_options(-fprofile-instr-generate -fprofile-continuous -fcoverage-mapping)
  add_link_options(-fprofile-instr-generate)
endif()

find_program(WEFT_CCACHE ccache)
if(WEFT_CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_COMMAND} -E env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR}
      CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime ${WEFT_CCACHE})
endif()

find_package(Threads REQUIRED)

# Sets `variable` to the C++ sources in and below the current folder, tests and tools aside.
function(weft_sources variable)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
  list(FILTER sources EXCLUDE REGEX "(^|/)(tests|tools)/")
  set(${variable} ${sources} PARENT_SCOPE)
endfunction()

add_executable(weft-opt weft_opt.cpp)
target_link_libraries(weft-opt PRIVATE weft_compiler weft_llvm)
target_link_options(weft-opt PRIVATE -Wl,--gc-sections)

# A pass test is a kernel. Each of its lines `// RUN(NAME): FLAGS` runs weft-opt, and FileCheck on the `NAME` lines.
# They state x86 instruction sets, so that what they expect does not depend on the machine.
find_program(WEFT_FILECHECK FileCheck HINTS ${LLVM_TOOLS_BINARY_DIR} REQUIRED)
file(GLOB kernels CONFIGURE_DEPENDS passes/*.cl)
if(NOT CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  return()
endif()
foreach(kernel IN LISTS kernels)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${kernel})
  cmake_path(GET kernel STEM name)
  file(STRINGS ${kernel} runs REGEX "^// RUN")
  foreach(run IN LISTS runs)
    string(REGEX MATCH "RUN\\(([A-Z0-9]+)\\):(.*)" _ "${run}")
    add_test(NAME passes.${name}.${CMAKE_MATCH_1}
             COMMAND bash -o pipefail -c "\"$0\" \"$2\" ${CMAKE_MATCH_2} | \"$1\" --check-prefix=${CMAKE_MATCH_1} \"$2\""
                     $<TARGET_FILE:weft-opt> ${WEFT_FILECHECK} ${kernel})
  endforeach()
endforeach()

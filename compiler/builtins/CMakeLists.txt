include(Embed.cmake)

find_file(WEFT_LIBCLC nvptx64--.bc PATHS /usr/lib/clc /usr/share/clc NO_DEFAULT_PATH REQUIRED)

# The packer is a program of its own, run during the build.
set_source_files_properties(pack_library.cpp TARGET_DIRECTORY weft_compiler PROPERTIES HEADER_FILE_ONLY ON)
add_executable(weft-pack-library pack_library.cpp prototype.cpp)
target_link_libraries(weft-pack-library PRIVATE weft_llvm)
target_compile_options(weft-pack-library PRIVATE -O1 -fno-sanitize=all)
target_link_options(weft-pack-library PRIVATE -fno-sanitize=all)
set_target_properties(weft-pack-library PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

file(GLOB library_sources CONFIGURE_DEPENDS library/*.clcpp)
foreach(source ${library_sources})
  cmake_path(GET source STEM stem)
  # Contraction is off so that the source says exactly where a result is rounded.
  add_custom_command(
    OUTPUT ${stem}.bc
    COMMAND ${LLVM_TOOLS_BINARY_DIR}/clang --target=spir64 -cl-std=CLC++2021 -O2 -ffp-contract=off -fno-vectorize
            -fno-slp-vectorize -fno-jump-tables -fno-strict-aliasing -cl-fp32-correctly-rounded-divide-sqrt
            -cl-no-stdinc -Wall -Wextra -Werror -I ${PROJECT_SOURCE_DIR} -MD -MF ${stem}.d -emit-llvm -c ${source}
            -o ${stem}.bc
    DEPENDS ${source}
    DEPFILE ${CMAKE_CURRENT_BINARY_DIR}/${stem}.d
    VERBATIM)
  list(APPEND library_modules ${stem}.bc)
endforeach()

set(archive ${CMAKE_CURRENT_BINARY_DIR}/library.archive)
add_custom_command(
  OUTPUT ${archive}
  COMMAND weft-pack-library ${archive} ${WEFT_LIBCLC} ${library_modules}
  DEPENDS weft-pack-library ${WEFT_LIBCLC} ${library_modules}
  VERBATIM)
weft_embed(weft_builtin_archive ${archive} libraryArchive)
target_link_libraries(weft_compiler PRIVATE weft_builtin_archive)

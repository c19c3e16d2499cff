include(../builtins/Embed.cmake)

weft_embed(weft_base_header ${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}/include/opencl-c-base.h baseHeaderText)
weft_embed(weft_extension_functions ${CMAKE_CURRENT_SOURCE_DIR}/extension_functions.inc extensionFunctionsText)
target_link_libraries(weft_compiler PRIVATE weft_base_header weft_extension_functions)

if(WEFT_TESTS AND EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/tests/CMakeLists.txt)
  add_subdirectory(tests)
endif()

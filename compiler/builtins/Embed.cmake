# Adds a static library `target` whose `std::string_view weft::compiler::<function>()` gives the bytes of `file`.
# A NUL follows them.
function(weft_embed target file function)
  set(source ${CMAKE_CURRENT_BINARY_DIR}/${target}.cpp)
  configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/embedded_file.cpp.in ${source} @ONLY)
  set_source_files_properties(${source} PROPERTIES OBJECT_DEPENDS ${file})
  add_library(${target} STATIC ${source})
  set_target_properties(${target} PROPERTIES CXX_COMPILER_LAUNCHER "" EXPORT_COMPILE_COMMANDS OFF)
endfunction()

find_package(SPIRV-Headers REQUIRED)
find_library(WEFT_SPIRV_TOOLS NAMES libSPIRV-Tools.a SPIRV-Tools REQUIRED)
find_file(WEFT_OPENCL_STD_GRAMMAR spirv/unified1/extinst.opencl.std.100.grammar.json REQUIRED)

# The number and name of each instruction of OpenCL.std, as the rows of a table.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${WEFT_OPENCL_STD_GRAMMAR})
file(READ ${WEFT_OPENCL_STD_GRAMMAR} grammar)
string(JSON count LENGTH "${grammar}" instructions)
math(EXPR last "${count} - 1")
foreach(index RANGE ${last})
  string(JSON instruction GET "${grammar}" instructions ${index})
  string(JSON number GET "${instruction}" opcode)
  string(JSON name GET "${instruction}" opname)
  string(APPEND rows "{${number}, \"${name}\"},\n")
endforeach()
file(CONFIGURE OUTPUT opencl_std_names.inc CONTENT "${rows}")

target_link_libraries(weft_compiler PRIVATE ${WEFT_SPIRV_TOOLS})
set_source_files_properties(opencl_std.cpp TARGET_DIRECTORY weft_compiler
                            PROPERTIES INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR})

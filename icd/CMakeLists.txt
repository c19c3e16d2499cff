add_library(weft_driver SHARED)
weft_sources(sources)
target_sources(weft_driver PRIVATE ${sources})
target_link_libraries(weft_driver PRIVATE weft_platform)
target_compile_options(weft_driver PRIVATE -Wno-deprecated-declarations)
target_precompile_headers(weft_driver PRIVATE
  <CL/cl_icd.h> <algorithm> <atomic> <boost/container/small_vector.hpp> <boost/intrusive/list.hpp> <chrono> <deque>
  <functional> <map> <memory> <mutex> <optional> <set> <span> <string> <thread> <variant> <vector>)

# The library is never unloaded and its statics are never destroyed (see immortal.cpp), because its threads may outlive
# both `dlclose` and `exit`. It leaves signals alone (host_signals.cpp). The build id is part of the driver's version.
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_link_options(weft_driver PRIVATE
  LINKER:--gc-sections,--exclude-libs,ALL,--version-script=${exports},-Bsymbolic,-z,nodelete
  LINKER:--wrap=__cxa_atexit,--wrap=sigaction,--wrap=sigaltstack,--build-id)
if(NOT WEFT_SANITIZE)
  target_link_options(weft_driver PRIVATE LINKER:-z,defs)
endif()
set_target_properties(weft_driver PROPERTIES OUTPUT_NAME weft LINK_DEPENDS ${exports})

file(GENERATE OUTPUT ${PROJECT_BINARY_DIR}/etc/OpenCL/vendors/weft.icd CONTENT "$<TARGET_FILE:weft_driver>\n")

install(TARGETS weft_driver LIBRARY DESTINATION lib)
# The prefix is known only when installing.
install(CODE [[
  get_filename_component(prefix "${CMAKE_INSTALL_PREFIX}/" ABSOLUTE)
  cmake_path(APPEND prefix lib libweft.so OUTPUT_VARIABLE library)
  file(WRITE "$<TARGET_PROPERTY:weft_driver,BINARY_DIR>/weft.icd" "${library}\n")
]])
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/weft.icd DESTINATION etc/OpenCL/vendors)

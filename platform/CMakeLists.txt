find_package(OpenCL REQUIRED)
find_library(WEFT_HWLOC hwloc REQUIRED)

add_library(weft_platform STATIC)
weft_sources(sources)
target_sources(weft_platform PRIVATE ${sources})
target_include_directories(weft_platform SYSTEM PUBLIC ${OpenCL_INCLUDE_DIRS})
target_compile_definitions(weft_platform PRIVATE WEFT_VERSION="${PROJECT_VERSION}")
target_link_libraries(weft_platform PUBLIC weft_executors weft_compiler PRIVATE ${WEFT_HWLOC})
target_precompile_headers(weft_platform PRIVATE
  <CL/cl.h> <algorithm> <atomic> <boost/container/small_vector.hpp> <chrono> <filesystem> <fstream> <functional> <map>
  <memory> <mutex> <optional> <span> <string> <thread> <vector>)

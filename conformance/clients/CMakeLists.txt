weft_add_test(clients COMMAND /usr/bin/python3 -m pytest -q -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR}
  CONFIGURATIONS fiber loop)

# The quick clients. run.py has the others, which need large packages.
weft_add_test(clients.libraries COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run.py clblast clfft CONFIGURATIONS loop)

add_executable(boost_compute boost_compute.cpp)
target_link_libraries(boost_compute PRIVATE OpenCL::OpenCL)
target_compile_options(boost_compute PRIVATE -O0 -Wno-deprecated-declarations)
set_target_properties(boost_compute PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
# It has no code for the host to fall back on. On a GPU it takes other kernels.
weft_add_test(clients.boost_compute COMMAND boost_compute CONFIGURATIONS loop)
weft_add_test(clients.boost_compute.as_gpu COMMAND ${CMAKE_COMMAND} -E env WEFT_DEVICE_TYPE=gpu $<TARGET_FILE:boost_compute>
              CONFIGURATIONS loop)

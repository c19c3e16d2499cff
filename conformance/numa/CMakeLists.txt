# It is run by boot.sh, and only there.
add_executable(numa_test EXCLUDE_FROM_ALL numa_test.cpp)
target_link_libraries(numa_test PRIVATE weft_test_kit)
set_target_properties(numa_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
add_dependencies(numa_test weft_driver)

if(NOT WEFT_TESTS)
  return()
endif()

find_package(OpenCL REQUIRED)

add_library(weft_test_kit STATIC support/kit.cpp)
target_link_libraries(weft_test_kit PUBLIC OpenCL::OpenCL GTest::gtest_main Threads::Threads)
target_compile_options(weft_test_kit PUBLIC -O0 -Wno-deprecated-declarations)
target_precompile_headers(weft_test_kit PRIVATE <gtest/gtest.h>)

# The settings of each configuration that tests run in.
set(weft_configuration_thread WEFT_EXECUTOR=thread)
set(weft_configuration_fiber WEFT_EXECUTOR=fiber)
set(weft_configuration_loop WEFT_EXECUTOR=loop)
set(weft_configuration_scalar WEFT_EXECUTOR=loop WEFT_VECTORIZE=0)
set(weft_configuration_eager WEFT_EXECUTOR=loop WEFT_SPECIALIZE=eager)

# weft_add_test(NAME COMMAND ... [CONFIGURATIONS ...] [LABELS ...]) registers NAME.CONFIGURATION for each
# configuration, by default all five. The command sees the driver that was just built and no other, with the disk cache
# off and the compiler's verifier on. cmake/Testing.cmake explains the labels.
function(weft_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 test "" "" "COMMAND;CONFIGURATIONS;LABELS")
  if(NOT test_CONFIGURATIONS)
    set(test_CONFIGURATIONS thread fiber loop scalar eager)
  endif()
  foreach(configuration ${test_CONFIGURATIONS})
    add_test(NAME ${name}.${configuration} COMMAND ${test_COMMAND})
    set(environment OCL_ICD_VENDORS=${PROJECT_BINARY_DIR}/etc/OpenCL/vendors WEFT_CACHE=0 WEFT_VERIFY=1 PYOPENCL_NO_CACHE=1
        ${weft_configuration_${configuration}})
    set_tests_properties(${name}.${configuration} PROPERTIES ENVIRONMENT "${environment}" TIMEOUT ${weft_test_seconds})
    foreach(label IN LISTS test_LABELS)
      weft_label_tests(${label} ${name}.${configuration})
    endforeach()
  endforeach()
endfunction()

# weft_conformance_test(NAME SOURCES ... [CONFIGURATIONS ...] [LABELS ...]) builds the program NAME on the test kit and
# registers it. Unless other labels are given, it is among the emulated tests.
function(weft_conformance_test name)
  cmake_parse_arguments(PARSE_ARGV 1 test "" "" "SOURCES;CONFIGURATIONS;LABELS")
  if(NOT test_LABELS)
    set(test_LABELS emulated)
  endif()
  add_executable(${name} ${test_SOURCES})
  target_link_libraries(${name} PRIVATE weft_test_kit)
  target_precompile_headers(${name} PRIVATE <gtest/gtest.h>)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  weft_add_test(${name} COMMAND ${weft_launcher} $<TARGET_FILE:${name}> --gtest_brief=1
                CONFIGURATIONS ${test_CONFIGURATIONS} LABELS ${test_LABELS})
  foreach(label IN LISTS test_LABELS)
    add_dependencies(${label}_tests ${name})
  endforeach()
endfunction()

foreach(folder api execution cases clients cts generator language numa resources spirv)
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${folder}/CMakeLists.txt)
    add_subdirectory(${folder})
  endif()
endforeach()

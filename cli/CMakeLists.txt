find_package(CLI11 REQUIRED)

weft_sources(sources)
add_executable(weft ${sources})
target_compile_options(weft PRIVATE -O1)
target_compile_definitions(weft PRIVATE WEFT_VERSION="${PROJECT_VERSION}")
target_link_libraries(weft PRIVATE weft_bench CLI11::CLI11 ${CMAKE_DL_LIBS})
install(TARGETS weft)

if(WEFT_TESTS)
  foreach(topic bench debugging programs report report_page)
    weft_command_test(cli.${topic} tests/test_${topic}.py)
  endforeach()
endif()

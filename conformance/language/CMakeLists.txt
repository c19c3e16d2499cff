# What a built-in computes for one work-item does not depend on the executor, only on how its code is generated.
weft_conformance_test(values_test SOURCES conversions_test.cpp integers_test.cpp maths_test.cpp vectors_test.cpp
                      CONFIGURATIONS loop)
weft_conformance_test(cooperation_test SOURCES atomics_test.cpp collectives_test.cpp dialects_test.cpp images_test.cpp
                      intel_sub_groups_test.cpp overflow_test.cpp printf_test.cpp same_bits_test.cpp unspecified_test.cpp
                      variables_test.cpp
                      CONFIGURATIONS thread fiber loop eager)

weft_conformance_test(additions_test SOURCES extensions_test.cpp leniency_test.cpp CONFIGURATIONS thread fiber loop eager)

if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  # The maths takes other paths where multiply-add is not one instruction.
  set(weft_configuration_unfused WEFT_EXECUTOR=fiber WEFT_CPU=x86-64-v2)
  weft_add_test(values_test COMMAND values_test --gtest_brief=1 --gtest_filter=*Maths* CONFIGURATIONS unfused)
endif()

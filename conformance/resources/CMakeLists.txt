weft_conformance_test(growth_test SOURCES growth_test.cpp CONFIGURATIONS loop)

# It replaces the allocator, which a sanitizer does too. It starts threads after a fork, which ends qemu-user 7.2.
if(NOT WEFT_SANITIZE AND NOT CMAKE_CROSSCOMPILING)
  set(weft_configuration_checked WEFT_CHECK=1)
  weft_conformance_test(refusal_test SOURCES refusal_test.cpp refusals.cpp CONFIGURATIONS loop)
  set_target_properties(refusal_test PROPERTIES ENABLE_EXPORTS ON)
  set_property(TEST refusal_test.loop PROPERTY LABELS "")
  weft_add_test(refusal_test COMMAND refusal_test --gtest_brief=1 --gtest_filter=*Commands*
                CONFIGURATIONS thread fiber checked)
endif()

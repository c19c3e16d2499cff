weft_sources(sources)
weft_conformance_test(execution_tests SOURCES ${sources} LABELS emulated sanitized)

set(weft_configuration_narrow WEFT_SPECIALIZE=eager WEFT_BUNDLE=2x1x1)
weft_add_test(execution_tests COMMAND execution_tests --gtest_brief=1 CONFIGURATIONS narrow)

weft_sources(sources)
weft_conformance_test(execution_tests SOURCES ${sources})

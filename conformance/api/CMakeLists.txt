weft_sources(sources)
weft_conformance_test(api_tests SOURCES ${sources} CONFIGURATIONS loop LABELS emulated sanitized)
# Sub-devices and overlap need more than one worker, whatever the machine has.
set_property(TEST api_tests.loop APPEND PROPERTY ENVIRONMENT WEFT_THREADS=4)

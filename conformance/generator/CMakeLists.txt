# Each row is a name, a configuration, the first seed, the number of kernels and any further settings.
set(runs
    "thread   thread    0  15"
    "fiber    fiber   100  60"
    "quick    loop    200  60"
    "scalar   scalar  300  40"
    "chosen   eager   400 100"
    "rows     eager   500  50 WEFT_BUNDLE=4x2x2"
    "wide     eager   600  40 WEFT_BUNDLE=16x2x1")
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  list(APPEND runs "v2 eager 700 30 WEFT_CPU=x86-64-v2" "v3 eager 800 30 WEFT_CPU=x86-64-v3")
endif()

foreach(run IN LISTS runs)
  separate_arguments(run UNIX_COMMAND "${run}")
  list(POP_FRONT run name configuration first count)
  weft_add_test(generator.${name} CONFIGURATIONS ${configuration}
                COMMAND ${CMAKE_COMMAND} -E env PYTHONPATH=${PROJECT_SOURCE_DIR} PYTHONDONTWRITEBYTECODE=1 ${run}
                        /usr/bin/python3 -m conformance.generator --first ${first} --count ${count})
endforeach()

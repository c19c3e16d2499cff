# Each row is a name, a configuration, the first seed, the number of kernels and any further settings.
set(runs
    "thread   thread    0  50"
    "fiber    fiber   100 150"
    "quick    loop    300 100"
    "scalar   scalar  400  50"
    "chosen   eager   500 200"
    "narrow   eager   700  50 WEFT_BUNDLE=2x1x1"
    "rows     eager   750  50 WEFT_BUNDLE=4x2x2"
    "wide     eager   800  50 WEFT_BUNDLE=16x2x1")
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  list(APPEND runs "v2 eager 900 50 WEFT_CPU=x86-64-v2" "v3 eager 950 50 WEFT_CPU=x86-64-v3")
endif()

foreach(run IN LISTS runs)
  separate_arguments(run UNIX_COMMAND "${run}")
  list(POP_FRONT run name configuration first count)
  if(CMAKE_CROSSCOMPILING)
    math(EXPR count "${count} / 5")  # An emulator takes twenty times as long.
  endif()
  weft_add_test(generator.${name} CONFIGURATIONS ${configuration} LABELS emulated
                COMMAND ${CMAKE_COMMAND} -E env PYTHONPATH=${PROJECT_SOURCE_DIR} ${run}
                        ${weft_python} -m conformance.generator --first ${first} --count ${count})
endforeach()

# Every 40 seeds have other settings, and these meet each kind of them. Several tests can run side by side.
set(firsts 0 160 320 480 640)
set(count 160)
set(patience "")
if(CMAKE_CROSSCOMPILING)
  # An emulator takes twenty times as long. Each test still spans two kinds.
  set(firsts 25 105 185 265 385)
  set(count 30)
  set(patience --seconds 300)
endif()

list(JOIN weft_launcher "\" \"" launcher)
foreach(first IN LISTS firsts)
  weft_add_test(generator.from_${first} CONFIGURATIONS loop
                COMMAND ${CMAKE_COMMAND} -E env PYTHONPATH=${PROJECT_SOURCE_DIR} ${weft_python} -m conformance.generator
                        --spread "\"${launcher}\" \"$<TARGET_FILE:weft>\"" --first ${first} --count ${count} ${patience})
  weft_label_tests(emulated generator.from_${first}.loop NEEDS weft)
endforeach()

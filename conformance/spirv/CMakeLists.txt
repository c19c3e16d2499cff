set(run ${CMAKE_COMMAND} -E chdir ${PROJECT_SOURCE_DIR} /usr/bin/python3 -B -m pytest -q -p no:cacheprovider)
weft_add_test(spirv COMMAND ${run} conformance/spirv CONFIGURATIONS loop)
# Only what work-items do together depends on the executor.
weft_add_test(spirv.groups COMMAND ${run} conformance/spirv -k together CONFIGURATIONS thread fiber)

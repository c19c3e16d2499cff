set(run ${CMAKE_COMMAND} -E chdir ${PROJECT_SOURCE_DIR} ${weft_python} -m conformance.cases)
weft_add_test(kernel_cases COMMAND ${run} barriers private_memory arguments lanes printing calls totals
              LABELS emulated)
weft_add_test(building_cases COMMAND ${run} building CONFIGURATIONS thread fiber loop)
weft_add_test(queue_cases COMMAND ${run} queues callbacks progress CONFIGURATIONS thread fiber loop)
weft_add_test(guest_cases COMMAND ${run} guest resources CONFIGURATIONS thread fiber loop)
weft_add_test(settings_cases COMMAND ${run} settings variants tuning short_runs CONFIGURATIONS loop)

weft_add_test(clients COMMAND /usr/bin/python3 -m pytest -q -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR}
  CONFIGURATIONS fiber loop)

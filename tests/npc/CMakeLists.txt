tocsin_add_tests(tocsin_npc)
# The marks are read from the bank itself.
target_include_directories(test_npc_files PRIVATE ${PROJECT_SOURCE_DIR}/src)
if(TARGET example_crypt AND TARGET tocsin_cli AND NOT CMAKE_CROSSCOMPILING)
  add_subdirectory(example)
endif()

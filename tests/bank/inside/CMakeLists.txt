include_directories(${PROJECT_SOURCE_DIR}/src)
tocsin_add_tests(test_banks)

tocsin_add_tests()
target_include_directories(test_cadence PRIVATE ${PROJECT_SOURCE_DIR}/src)

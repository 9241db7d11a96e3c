tocsin_add_tests()
# Only some systems let a file's name be any bytes.
if(TARGET tocsin_cli AND TOCSIN_HAVE_CJSON AND TOCSIN_HAVE_SNDFILE AND TOCSIN_HAVE_EXPAT
   AND CMAKE_SYSTEM_NAME STREQUAL Linux)
  target_compile_definitions(test_valid_utf8 PRIVATE TESTS_COMMAND)
endif()

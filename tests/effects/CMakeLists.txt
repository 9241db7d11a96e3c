# These call the library's private functions, which a shared library hides.
if(NOT BUILD_SHARED_LIBS)
  add_library(test_signals STATIC EXCLUDE_FROM_ALL signals.c)
  tocsin_compile(test_signals)
  target_include_directories(test_signals PUBLIC ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(test_signals PUBLIC test_support)
  tocsin_add_tests(test_signals)

  find_program(TOCSIN_NCGEN ncgen)
  if(TOCSIN_NCGEN AND TOCSIN_HAVE_MYSOFA)
    target_compile_definitions(test_sofa PRIVATE NCGEN="${TOCSIN_NCGEN}")
  endif()
endif()

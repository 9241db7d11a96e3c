add_library(test_signals STATIC EXCLUDE_FROM_ALL signals.c)
tocsin_compile(test_signals)
target_include_directories(test_signals PUBLIC ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(test_signals PUBLIC test_support)
tocsin_add_tests(test_signals)

find_program(TOCSIN_NCGEN ncgen)
if(TOCSIN_NCGEN AND TOCSIN_HAVE_MYSOFA)
  target_compile_definitions(test_sofa PRIVATE NCGEN="${TOCSIN_NCGEN}")
endif()
if(TOCSIN_HAVE_MYSOFA AND TOCSIN_DEFAULT_SOFA)
  target_compile_definitions(test_sofa PRIVATE DEFAULT_SOFA="${TOCSIN_DEFAULT_SOFA}"
    PROGRAM="$<TARGET_FILE:$<IF:$<BOOL:${BUILD_SHARED_LIBS}>,tocsin,test_sofa>>")
endif()

include_directories(${PROJECT_SOURCE_DIR}/src)
tocsin_add_tests()
# One program tests all the modules, with a file for each.
target_sources(test_engine_modules PRIVATE common.c music.c names.c sounds.c space.c stack.c voices.c)
if(TOCSIN_HAVE_SNDFILE AND TOCSIN_HAVE_EXPAT)
  target_compile_definitions(test_engine_modules PRIVATE HAVE_BANKS)
endif()

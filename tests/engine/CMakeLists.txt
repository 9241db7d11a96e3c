# The rig's sounds are WAV files and its definitions are XML.
if(TOCSIN_HAVE_SNDFILE AND TOCSIN_HAVE_EXPAT)
  add_library(test_engine_support STATIC EXCLUDE_FROM_ALL level.c random_game.c score.c variants.c wide.c)
  tocsin_compile(test_engine_support)
  target_link_libraries(test_engine_support PUBLIC test_support)
  tocsin_add_tests(test_engine_support Threads::Threads)
  if(NOT TOCSIN_HAVE_KISSFFT)
    set_tests_properties(test_convolution test_plug_ins PROPERTIES DISABLED ON)
  endif()
  # Where a voice is, only the list that the studio draws its map from can say.
  target_include_directories(test_engine_scatter PRIVATE ${PROJECT_SOURCE_DIR}/src)
  # What headphones give is compared with the SOFA file, which no public call reads out.
  target_include_directories(test_engine_headphones PRIVATE ${PROJECT_SOURCE_DIR}/src)
endif()
add_subdirectory(inside)

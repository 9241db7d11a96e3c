# The rig's sounds are WAV files and its definitions are XML.
if(TOCSIN_HAVE_SNDFILE AND TOCSIN_HAVE_EXPAT)
  add_library(test_random_game STATIC EXCLUDE_FROM_ALL random_game.c)
  tocsin_compile(test_random_game)
  target_link_libraries(test_random_game PUBLIC test_support)
  tocsin_add_tests(test_random_game Threads::Threads)
endif()
add_subdirectory(inside)

if(NOT TARGET tocsin_movie)
  return()
endif()

add_library(test_movie_support STATIC EXCLUDE_FROM_ALL reels.c theatre.c)
tocsin_compile(test_movie_support)
target_link_libraries(test_movie_support PUBLIC test_support tocsin_movie PkgConfig::TOCSIN_FFMPEG)
tocsin_add_tests(test_movie_support)

# These reach the decoder's own interface too, which a shared library hides.
if(TOCSIN_HAVE_SNDFILE AND TOCSIN_HAVE_VORBIS AND TOCSIN_HAVE_MPG123 AND NOT BUILD_SHARED_LIBS)
  add_library(test_audio_files STATIC EXCLUDE_FROM_ALL fixtures.c)
  tocsin_compile(test_audio_files)
  target_include_directories(test_audio_files PUBLIC ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(test_audio_files PUBLIC test_support)
  tocsin_add_tests(test_audio_files)
endif()

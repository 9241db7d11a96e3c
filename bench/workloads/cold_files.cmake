# libsndfile writes the Ogg files.
if(TOCSIN_HAVE_SNDFILE AND TOCSIN_HAVE_VORBIS)
  target_link_libraries(tocsin_bench PRIVATE PkgConfig::TOCSIN_SNDFILE)
  target_compile_definitions(tocsin_bench PRIVATE BENCH_HAVE_OGG)
endif()

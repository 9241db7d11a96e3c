if(TARGET tocsin_movie)
  target_link_libraries(tocsin_bench PRIVATE tocsin_movie PkgConfig::TOCSIN_FFMPEG)
  target_compile_definitions(tocsin_bench PRIVATE BENCH_HAVE_MOVIE)
endif()

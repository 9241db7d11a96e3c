# The codecs' own libraries make the files, and are what a stream is compared with.
if(TOCSIN_HAVE_SNDFILE AND TOCSIN_HAVE_VORBIS AND TOCSIN_HAVE_MPG123 AND TOCSIN_HAVE_ZIP)
  target_link_libraries(tocsin_bench PRIVATE PkgConfig::TOCSIN_SNDFILE PkgConfig::TOCSIN_VORBIS
    PkgConfig::TOCSIN_MPG123 PkgConfig::TOCSIN_ZIP)
  target_compile_definitions(tocsin_bench PRIVATE BENCH_HAVE_CODECS)
endif()

# The other side of the race is the two libraries alone.
if(TOCSIN_HAVE_ZIP AND TOCSIN_HAVE_EXPAT)
  target_link_libraries(tocsin_bench PRIVATE PkgConfig::TOCSIN_ZIP PkgConfig::TOCSIN_EXPAT)
  target_compile_definitions(tocsin_bench PRIVATE BENCH_HAVE_ZIP_AND_EXPAT)
endif()

if(TARGET tocsin_studio)
  target_link_libraries(tocsin_bench PRIVATE tocsin_studio)
  target_compile_definitions(tocsin_bench PRIVATE BENCH_HAVE_STUDIO)
endif()

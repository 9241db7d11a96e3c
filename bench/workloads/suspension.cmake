# The linker sends the library's readings of the clock through the benchmark, which it can do only for a static one.
get_target_property(library_type tocsin TYPE)
if(library_type STREQUAL "STATIC_LIBRARY" AND CMAKE_SIZEOF_VOID_P EQUAL 8)
  target_link_options(tocsin_bench PRIVATE LINKER:--wrap=clock_gettime LINKER:--wrap=pthread_cond_timedwait)
  target_compile_definitions(tocsin_bench PRIVATE BENCH_HAVE_WRAPPED_CLOCK)
endif()

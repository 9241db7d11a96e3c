if(NOT UNIX OR NOT TARGET tocsin_device OR NOT TARGET tocsin_demo)
  return()
endif()

add_executable(example_jobs main.c tremolo.c)
tocsin_compile(example_jobs)
set_target_properties(example_jobs PROPERTIES OUTPUT_NAME jobs)
target_link_libraries(example_jobs PRIVATE tocsin_device tocsin_demo Threads::Threads m)

if(TARGET tocsin_cli)
  add_dependencies(tocsin_bench tocsin_cli)
endif()

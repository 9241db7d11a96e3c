tocsin_add_tests(tocsin_npc)
# These two test src/rooms by itself.
foreach(name test_level_shapes test_ways)
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_sources(${name} PRIVATE plans.c)
endforeach()

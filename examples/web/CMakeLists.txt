if(NOT EMSCRIPTEN OR NOT TARGET tocsin_demo)
  return()
endif()

add_executable(example_web player.c)
tocsin_compile(example_web)
set_target_properties(example_web PROPERTIES OUTPUT_NAME player)
target_link_libraries(example_web PRIVATE tocsin tocsin_demo)
target_link_options(example_web PRIVATE --no-entry -sMODULARIZE -sEXPORT_NAME=loadPlayer -sENVIRONMENT=web
  -sALLOW_MEMORY_GROWTH -sTOTAL_STACK=1048576 -sEXPORTED_RUNTIME_METHODS=HEAPF32
  -sEXPORTED_FUNCTIONS=_player_open,_player_step,_player_samples)
configure_file(index.html index.html COPYONLY)
configure_file(page.js page.js COPYONLY)

# The tests start a PulseAudio server of their own, which must run on this machine.
if(TARGET tocsin_device AND CMAKE_SYSTEM_NAME STREQUAL "Linux" AND NOT CMAKE_CROSSCOMPILING)
  add_library(test_sound_server STATIC EXCLUDE_FROM_ALL server.c)
  tocsin_compile(test_sound_server)
  target_link_libraries(test_sound_server PUBLIC test_support)
  tocsin_add_tests(tocsin_device test_sound_server PkgConfig::TOCSIN_SDL${TOCSIN_SDL_VERSION})
  target_compile_definitions(test_device PRIVATE TOCSIN_SDL_VERSION=${TOCSIN_SDL_VERSION})
endif()

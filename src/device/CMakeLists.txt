# The tocsin_device library exists only where SDL does.
set(TOCSIN_SDL auto CACHE STRING "The SDL that the game uses: 2, 3, or auto for 2 if it is installed and otherwise 3")
set_property(CACHE TOCSIN_SDL PROPERTY STRINGS auto 2 3)
option(TOCSIN_WITH_SDL "sound devices" ${TOCSIN_OPTIONAL})
if(NOT TOCSIN_SDL MATCHES "^(auto|2|3)$")
  message(FATAL_ERROR "TOCSIN_SDL is '${TOCSIN_SDL}', but must be 2, 3 or auto")
endif()

set(version "")
foreach(candidate 2 3)
  if(TOCSIN_WITH_SDL AND NOT version AND TOCSIN_SDL MATCHES "auto|${candidate}")
    tocsin_find(SDL${candidate} sdl${candidate})
    if(found)
      set(version ${candidate})
    endif()
  endif()
endforeach()
set(TOCSIN_SDL_VERSION "${version}" CACHE INTERNAL "The SDL that was chosen, or nothing")
if(NOT version)
  if(TOCSIN_WITH_SDL AND NOT TOCSIN_SDL STREQUAL "auto")
    message(FATAL_ERROR "TOCSIN_SDL is ${TOCSIN_SDL}, but pkg-config does not find sdl${TOCSIN_SDL}")
  endif()
  message(STATUS "Tocsin is built without SDL: sound devices")
  return()
endif()

if(WIN32 AND version EQUAL 2)
  # SDL 2 would replace each program's main, and take away its console.
  get_target_property(libraries PkgConfig::TOCSIN_SDL2 INTERFACE_LINK_LIBRARIES)
  list(FILTER libraries EXCLUDE REGEX "(SDL2main|mingw32)[^/]*$")
  set_target_properties(PkgConfig::TOCSIN_SDL2 PROPERTIES INTERFACE_LINK_LIBRARIES "${libraries}"
    INTERFACE_COMPILE_OPTIONS "" INTERFACE_LINK_OPTIONS "")
endif()

add_library(tocsin_device device.c feed.c sdl${version}.c)
tocsin_library(tocsin_device)
target_link_libraries(tocsin_device PUBLIC tocsin
  PRIVATE PkgConfig::TOCSIN_SDL${version} $<$<NOT:$<BOOL:${WIN32}>>:m>)

# The tocsin_studio library exists only where libmicrohttpd, cJSON and expat do. The server must let us size its threads'
# stacks, since glibc takes a game's thread-local data out of them.
option(TOCSIN_WITH_MICROHTTPD "the studio" ${TOCSIN_OPTIONAL})
set(found OFF)
if(TOCSIN_WITH_MICROHTTPD AND TOCSIN_HAVE_EXPAT)
  tocsin_find(MICROHTTPD libmicrohttpd>=0.9.71)
endif()
if(found)
  tocsin_find(CJSON libcjson)
endif()
if(NOT found)
  message(STATUS "Tocsin is built without libmicrohttpd 0.9.71, cJSON or expat: the studio")
  return()
endif()

file(GLOB page CONFIGURE_DEPENDS page/*.html page/*.css page/*.js page/*.svg)
add_custom_command(OUTPUT page.c
  COMMAND ${CMAKE_COMMAND} "-DFILES=${page}" -DOUTPUT=page.c -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake
  DEPENDS embed.cmake ${PROJECT_SOURCE_DIR}/cmake/embed.cmake ${page} COMMENT "Embedding the studio's page" VERBATIM)

add_library(tocsin_studio ${CMAKE_CURRENT_BINARY_DIR}/page.c)
tocsin_add_folder(tocsin_studio)
tocsin_library(tocsin_studio)
target_link_libraries(tocsin_studio PUBLIC tocsin
  PRIVATE PkgConfig::TOCSIN_MICROHTTPD PkgConfig::TOCSIN_CJSON $<$<NOT:$<BOOL:${WIN32}>>:m>)

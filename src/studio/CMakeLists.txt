# The tocsin_studio library exists only where CivetWeb, cJSON and expat do. CivetWeb has no file for pkg-config.
option(TOCSIN_WITH_CIVETWEB "the studio" ${TOCSIN_OPTIONAL})
if(TOCSIN_WITH_CIVETWEB AND TOCSIN_HAVE_EXPAT)
  find_path(TOCSIN_CIVETWEB_INCLUDE civetweb.h)
  find_library(TOCSIN_CIVETWEB_LIBRARY civetweb)
  tocsin_find(CJSON libcjson)
endif()
if(NOT (TOCSIN_WITH_CIVETWEB AND TOCSIN_HAVE_EXPAT AND TOCSIN_CIVETWEB_INCLUDE AND TOCSIN_CIVETWEB_LIBRARY
        AND found))
  message(STATUS "Tocsin is built without CivetWeb, cJSON or expat: the studio")
  return()
endif()

file(GLOB page CONFIGURE_DEPENDS page/*.html page/*.css page/*.js page/*.svg)
add_custom_command(OUTPUT page.c
  COMMAND ${CMAKE_COMMAND} "-DFILES=${page}" -DOUTPUT=page.c -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake
  DEPENDS embed.cmake ${page} COMMENT "Embedding the studio's page" VERBATIM)

add_library(tocsin_studio ${CMAKE_CURRENT_BINARY_DIR}/page.c)
tocsin_add_folder(tocsin_studio)
tocsin_library(tocsin_studio)
target_include_directories(tocsin_studio SYSTEM PRIVATE ${TOCSIN_CIVETWEB_INCLUDE})
target_link_libraries(tocsin_studio PUBLIC tocsin
  PRIVATE ${TOCSIN_CIVETWEB_LIBRARY} PkgConfig::TOCSIN_CJSON PkgConfig::TOCSIN_EXPAT $<$<NOT:$<BOOL:${WIN32}>>:m>)

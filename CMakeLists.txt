cmake_minimum_required(VERSION 3.21)
file(STRINGS include/tocsin/base.h version REGEX "define TOCSIN_VERSION ")
string(REGEX MATCH "[0-9.]+" version "${version}")
project(tocsin VERSION ${version} DESCRIPTION "A game audio engine" LANGUAGES C)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES AND CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

include(cmake/targets.cmake)
enable_testing()

add_library(tocsin)
tocsin_library(tocsin)
if(NOT WIN32)
  find_package(Threads REQUIRED)
  target_link_libraries(tocsin PRIVATE Threads::Threads m)
endif()

# The layers, lowest first. Each folder adds its own sources and libraries.
foreach(part src/base src/files src/codec src/dsp src/effects src/mixer src/rooms src/bank src/formats
             src/paths src/loading src/assets src/engine src/scene src/strategy src/npc src/device src/movie src/studio
             demo cli examples bench tests)
  if(EXISTS ${PROJECT_SOURCE_DIR}/${part}/CMakeLists.txt)
    add_subdirectory(${part})
  endif()
endforeach()

if(BUILD_SHARED_LIBS)
  include(cmake/shared.cmake)
endif()

option(TOCSIN_INSTALL "Make the rules to install and package Tocsin" ${PROJECT_IS_TOP_LEVEL})
if(TOCSIN_INSTALL)
  include(cmake/install/rules.cmake)
endif()

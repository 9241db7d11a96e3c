tocsin_add_folder(tocsin)
# Before 1.3, libmysofa cannot read from memory.
tocsin_use(tocsin MYSOFA "headphones through a SOFA file" libmysofa>=1.3)
if(NOT TOCSIN_HAVE_MYSOFA)
  return()
endif()

# The default HRTF is built in, since a player's machine has no such file.
find_file(TOCSIN_DEFAULT_SOFA default.sofa HINTS ${TOCSIN_MYSOFA_PREFIX}/share PATHS ${CMAKE_SYSTEM_PREFIX_PATH}
  PATH_SUFFIXES libmysofa share/libmysofa DOC "The SOFA file to build in as the default HRTF, or OFF for none")
if(NOT TOCSIN_DEFAULT_SOFA)
  message(STATUS "Tocsin is built without a default HRTF: to have one, set TOCSIN_DEFAULT_SOFA to a SOFA file")
  return()
endif()

# It is written now and not while building, because the targets that compile it belong to another folder.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${TOCSIN_DEFAULT_SOFA})
file(SHA256 ${TOCSIN_DEFAULT_SOFA} hash)
string(SUBSTRING ${hash} 0 12 hash)
set(source ${CMAKE_CURRENT_BINARY_DIR}/default_sofa_${hash}.c)
if(NOT EXISTS ${source})
  include(${PROJECT_SOURCE_DIR}/cmake/embed.cmake)
  tocsin_c_array(definition tocsin_default_sofa ${TOCSIN_DEFAULT_SOFA})
  file(WRITE ${source}
    "#include <stddef.h>\n${definition}const size_t tocsin_default_sofa_bytes = sizeof tocsin_default_sofa;\n")
endif()
target_sources(tocsin PRIVATE ${source})
set_property(SOURCE hrtf.c TARGET_DIRECTORY tocsin APPEND PROPERTY COMPILE_DEFINITIONS TOCSIN_HAVE_DEFAULT_SOFA)

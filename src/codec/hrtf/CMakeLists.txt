tocsin_add_folder(tocsin)
tocsin_use(tocsin MYSOFA "headphones through a SOFA file" libmysofa)

if(TOCSIN_HAVE_MYSOFA)
  find_file(TOCSIN_DEFAULT_SOFA default.sofa HINTS ${TOCSIN_MYSOFA_PREFIX}/share PATHS ${CMAKE_SYSTEM_PREFIX_PATH}
    PATH_SUFFIXES libmysofa share/libmysofa DOC "The HRTF for headphones when a game names none")
  if(TOCSIN_DEFAULT_SOFA)
    set_property(SOURCE hrtf.c TARGET_DIRECTORY tocsin APPEND PROPERTY
      COMPILE_DEFINITIONS TOCSIN_DEFAULT_SOFA="${TOCSIN_DEFAULT_SOFA}")
  endif()
endif()

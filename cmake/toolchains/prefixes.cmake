# Has CMake and pkg-config look in CMAKE_FIND_ROOT_PATH and CMAKE_PREFIX_PATH, and never among this machine's libraries.
list(APPEND CMAKE_FIND_ROOT_PATH ${CMAKE_PREFIX_PATH})
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
foreach(kind INCLUDE LIBRARY PACKAGE)
  set(CMAKE_FIND_ROOT_PATH_MODE_${kind} ONLY)
endforeach()
list(JOIN CMAKE_FIND_ROOT_PATH "/lib/pkgconfig:" tocsin_roots)
set(ENV{PKG_CONFIG_LIBDIR} "${tocsin_roots}/lib/pkgconfig")

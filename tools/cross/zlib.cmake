# Takes the place of zlib's own CMakeLists.txt, which insists on a shared library and on a file that Debian removes.
cmake_minimum_required(VERSION 3.21)
project(zlib LANGUAGES C)
add_library(z STATIC adler32.c crc32.c inffast.c inflate.c inftrees.c zutil.c)
install(TARGETS z)
install(FILES zlib.h zconf.h TYPE INCLUDE)
file(CONFIGURE OUTPUT zlib.pc CONTENT "Name: zlib
Description: zlib's inflate alone
Version: 1.2
Libs: -L${CMAKE_INSTALL_PREFIX}/lib -lz
Cflags: -I${CMAKE_INSTALL_PREFIX}/include
")
install(FILES ${PROJECT_BINARY_DIR}/zlib.pc DESTINATION lib/pkgconfig)

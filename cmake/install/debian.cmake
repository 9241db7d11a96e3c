# One Debian package of everything that is installed. `make deb` builds it.
set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The Tocsin project" CACHE STRING "The Debian package's maintainer, as Name <address>")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "game audio engine")
set(CPACK_PACKAGE_DESCRIPTION "The game says what happened, and text files say how it sounds.
This package holds the libraries, their headers, the tocsin command, the XML
Schema of sound definitions and the manual.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION sound)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)

install(FILES LICENSE TYPE DOC RENAME copyright)
include(CPack)

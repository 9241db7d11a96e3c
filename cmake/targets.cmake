# How every target of the project is compiled, and how an optional library is found.
include_guard()
find_package(PkgConfig QUIET)
if(MINGW)
  enable_language(RC)
endif()

option(TOCSIN_WERROR "Treat warnings as errors" OFF)
option(TOCSIN_OPTIONAL "Use each optional library that is found; OFF leaves all out unless asked for" ON)

function(tocsin_compile target)
  set_target_properties(${target} PROPERTIES C_STANDARD 11 C_STANDARD_REQUIRED ON C_EXTENSIONS OFF)
  if(MSVC)
    target_compile_options(${target} PRIVATE /W3 /utf-8 /experimental:c11atomics)
    target_compile_definitions(${target} PRIVATE _CRT_SECURE_NO_WARNINGS)
  else()
    # Contraction is off so that the compiler cannot round a loop's tail differently from its body.
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow -Wvla -Wstrict-prototypes
      -Wmissing-prototypes -ffp-contract=off -fno-math-errno $<$<BOOL:${TOCSIN_WERROR}>:-Werror>)
  endif()
  if(MINGW)
    target_compile_definitions(${target} PRIVATE _FILE_OFFSET_BITS=64)
  elseif(NOT WIN32)
    target_compile_definitions(${target} PRIVATE _XOPEN_SOURCE=700 _DEFAULT_SOURCE _DARWIN_C_SOURCE _FILE_OFFSET_BITS=64)
  endif()
  get_target_property(type ${target} TYPE)
  if(WIN32 AND type STREQUAL EXECUTABLE)
    # Makes a program's arguments, and the paths that it gives the C library, UTF-8.
    set(utf8 ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/windows/utf8)
    target_sources(${target} PRIVATE $<IF:$<BOOL:${MSVC}>,${utf8}.manifest,${utf8}.rc>)
  endif()
endfunction()

# One of the libraries that a game links. tocsin_PART is tocsin::PART to CMake and tocsin-PART to pkg-config, and is
# installed.
function(tocsin_library target)
  tocsin_compile(${target})
  string(REPLACE tocsin_ "" part ${target})
  add_library(tocsin::${part} ALIAS ${target})
  set_property(GLOBAL APPEND PROPERTY TOCSIN_LIBRARIES ${target})
  # Until version 1, a minor release may change the binary interface.
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${part} VERSION ${PROJECT_VERSION}
    SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR} DEFINE_SYMBOL TOCSIN_EXPORTING
    C_VISIBILITY_PRESET hidden POSITION_INDEPENDENT_CODE ON ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
    PRIVATE ${PROJECT_SOURCE_DIR}/src)
endfunction()

# Adds every C file of the current folder to a target.
function(tocsin_add_folder target)
  file(GLOB sources CONFIGURE_DEPENDS *.c)
  target_sources(${target} PRIVATE ${sources})
endfunction()

# tocsin_find(NAME module...) makes the target PkgConfig::TOCSIN_NAME, and sets `found`, if pkg-config has the modules.
# The target remembers them for the installed package.
function(tocsin_find name)
  if(PKG_CONFIG_FOUND)
    pkg_check_modules(TOCSIN_${name} QUIET IMPORTED_TARGET GLOBAL ${ARGN})
  endif()
  set(found "${TOCSIN_${name}_FOUND}" PARENT_SCOPE)
  if(TOCSIN_${name}_FOUND)
    set_property(TARGET PkgConfig::TOCSIN_${name} PROPERTY TOCSIN_MODULES ${ARGN})
  endif()
endfunction()

# tocsin_use(target NAME "what it gives" module...) makes the option TOCSIN_WITH_NAME. If that is on and pkg-config finds
# the modules, it links them, and defines TOCSIN_HAVE_NAME for the target's code and for CMake.
function(tocsin_use target name purpose)
  option(TOCSIN_WITH_${name} "${purpose}" ${TOCSIN_OPTIONAL})
  set(TOCSIN_HAVE_${name} OFF CACHE INTERNAL "")
  if(TOCSIN_WITH_${name})
    tocsin_find(${name} ${ARGN})
  endif()
  if(TOCSIN_WITH_${name} AND found)
    set(TOCSIN_HAVE_${name} ON CACHE INTERNAL "")
    target_link_libraries(${target} PRIVATE PkgConfig::TOCSIN_${name})
    target_compile_definitions(${target} PRIVATE TOCSIN_HAVE_${name})
  else()
    message(STATUS "Tocsin is built without ${ARGV3}: ${purpose}")
  endif()
endfunction()

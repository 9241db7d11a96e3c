# Each subfolder tests one part, and each test_*.c in it is one program.
option(TOCSIN_TESTS "Build the tests, if cmocka is found" ${PROJECT_IS_TOP_LEVEL})
if(TOCSIN_TESTS AND PKG_CONFIG_FOUND)
  pkg_check_modules(CMOCKA QUIET IMPORTED_TARGET cmocka)
endif()
if(NOT TOCSIN_TESTS OR NOT CMOCKA_FOUND)
  return()
endif()

file(GLOB support CONFIGURE_DEPENDS support/*.c)
if(WIN32)
  list(FILTER support EXCLUDE REGEX "/(command|screen).c$")
  list(APPEND support support/windows/posix.c support/windows/command.c)
endif()
add_library(test_support STATIC EXCLUDE_FROM_ALL ${support})
tocsin_compile(test_support)
target_include_directories(test_support PUBLIC .)
target_link_libraries(test_support PUBLIC tocsin PkgConfig::CMOCKA $<$<NOT:$<BOOL:${WIN32}>>:m>)
target_compile_definitions(test_support PUBLIC TOCSIN_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
  TOCSIN_BUILD_DIR="${PROJECT_BINARY_DIR}")

# The tests link their own copy of the code that asserts its invariants, ahead of the library's. A shared library's own
# calls could not be made to use it.
if(NOT BUILD_SHARED_LIBS)
  get_target_property(checked tocsin SOURCES)
  list(FILTER checked INCLUDE REGEX "/src/(assets|effects|engine|loading)/")
  add_library(test_checked OBJECT EXCLUDE_FROM_ALL ${checked})
  tocsin_compile(test_checked)
  target_include_directories(test_checked PRIVATE $<TARGET_PROPERTY:tocsin,INCLUDE_DIRECTORIES>)
  target_compile_definitions(test_checked PRIVATE TOCSIN_ASSERTS $<TARGET_PROPERTY:tocsin,COMPILE_DEFINITIONS>)
  target_sources(test_support PRIVATE $<TARGET_OBJECTS:test_checked>)
  target_compile_definitions(test_support PUBLIC TOCSIN_ASSERTS)
endif()

if(WIN32)
  add_library(Threads::Threads INTERFACE IMPORTED)
  target_link_libraries(Threads::Threads INTERFACE -l:libwinpthread.a)
  target_link_libraries(test_support PUBLIC Threads::Threads)
endif()

# A test that runs in an emulator starts this machine's programs, so it reaches the command through a script.
set(command ${PROJECT_BINARY_DIR}/tocsin)
if(CMAKE_CROSSCOMPILING AND TARGET tocsin_cli)
  set(command ${CMAKE_CURRENT_BINARY_DIR}/tocsin)
  list(JOIN CMAKE_CROSSCOMPILING_EMULATOR "' '" emulator)
  file(GENERATE OUTPUT ${command} CONTENT "#!/bin/sh\nexec '${emulator}' '$<TARGET_FILE:tocsin_cli>' \"$@\"\n"
    FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
endif()
target_compile_definitions(test_support PUBLIC TOCSIN_COMMAND="${command}")

add_custom_target(tests)
if(TARGET tocsin_cli)
  add_dependencies(tests tocsin_cli)
endif()

# tocsin_add_tests(library...) makes a test of each test_*.c in the current folder.
function(tocsin_add_tests)
  file(GLOB sources CONFIGURE_DEPENDS test_*.c)
  foreach(source ${sources})
    get_filename_component(name ${source} NAME_WE)
    add_executable(${name} EXCLUDE_FROM_ALL ${source})
    tocsin_compile(${name})
    target_link_libraries(${name} PRIVATE test_support ${ARGN})
    add_dependencies(tests ${name})
    add_test(NAME ${name} COMMAND ${name})
    set_tests_properties(${name} PROPERTIES TIMEOUT 600)
  endforeach()
endfunction()

file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(list ${lists})
  get_filename_component(folder ${list} DIRECTORY)
  add_subdirectory(${folder})
endforeach()

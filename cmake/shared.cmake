# What the shared libraries export: the public API, and from libtocsin also what private_exports.txt gives to the
# libraries beside it.
get_property(others GLOBAL PROPERTY TOCSIN_LIBRARIES)
list(REMOVE_ITEM others tocsin)

set(list ${CMAKE_CURRENT_LIST_DIR}/private_exports.txt)
set(private "")
foreach(library ${others})
  get_target_property(part ${library} EXPORT_NAME)
  file(STRINGS ${list} lines REGEX "^tocsin_.* ${part}( |$)")
  list(APPEND private ${lines})
  target_compile_definitions(${library} PRIVATE TOCSIN_IMPORTS_PRIVATE)
endforeach()
list(TRANSFORM private REPLACE " .*" "")
list(REMOVE_DUPLICATES private)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${list})

if(WIN32)
  # The linker adds these to the functions that TOCSIN_API marks.
  list(TRANSFORM private REPLACE "\\[\\]" " DATA")
  list(JOIN private "\n" private)
  file(CONFIGURE OUTPUT private_exports.def CONTENT "EXPORTS\n${private}\n")
  target_sources(tocsin PRIVATE ${PROJECT_BINARY_DIR}/private_exports.def)
else()
  # No linker exports a symbol that the compiler has hidden. So here the compiler hides nothing, and the linker is given
  # every name.
  set_property(TARGET tocsin PROPERTY C_VISIBILITY_PRESET default)
  list(TRANSFORM private REPLACE "\\[\\]" "")
  file(GLOB headers CONFIGURE_DEPENDS include/tocsin/*.h)
  list(FILTER headers EXCLUDE REGEX "/(device|movie|npc|studio)\\.h$")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${headers})
  set(public "")
  foreach(header ${headers})
    file(READ ${header} text)
    string(REGEX MATCHALL "\nTOCSIN_API [^(]*" declarations "${text}")
    list(APPEND public ${declarations})
  endforeach()
  list(TRANSFORM public REPLACE ".*[ *\n]" "")

  if(APPLE)
    string(JOIN "\n_" names ${public} ${private})
    set(exports ${PROJECT_BINARY_DIR}/exports.txt)
    file(CONFIGURE OUTPUT ${exports} CONTENT "_${names}\n")
    target_link_options(tocsin PRIVATE LINKER:-exported_symbols_list,${exports})
  else()
    # The private version names the release, so the loader refuses libraries from two.
    list(JOIN public "; " public)
    list(JOIN private "; " private)
    set(exports ${PROJECT_BINARY_DIR}/exports.map)
    file(CONFIGURE OUTPUT ${exports}
      CONTENT "TOCSIN { global: ${public}; local: *; };\nTOCSIN_PRIVATE_${PROJECT_VERSION} { global: ${private}; };\n")
    # The library's calls to its own functions stay direct, and can be inlined.
    target_compile_options(tocsin PRIVATE -fno-semantic-interposition)
    target_link_options(tocsin PRIVATE LINKER:--version-script=${exports},-Bsymbolic-functions)

    # This hides the linker's own symbols, such as _end.
    file(CONFIGURE OUTPUT other_exports.map CONTENT "{ global: tocsin_*; local: *; };\n")
    set_property(TARGET ${others} APPEND PROPERTY LINK_OPTIONS
      LINKER:--version-script=${PROJECT_BINARY_DIR}/other_exports.map)
  endif()
  set_property(TARGET tocsin APPEND PROPERTY LINK_DEPENDS ${exports})
endif()

# A test that looks inside takes what the library does not export from the library's own object files.
if(TARGET test_support)
  add_library(test_objects STATIC EXCLUDE_FROM_ALL $<TARGET_OBJECTS:tocsin>)
  set_property(TARGET test_objects PROPERTY LINKER_LANGUAGE C)
  add_dependencies(test_objects tocsin)
  get_target_property(linked tocsin LINK_LIBRARIES)
  list(FILTER linked EXCLUDE REGEX "^::@") # CMake's notes of the folder that each came from
  target_link_libraries(test_objects PRIVATE ${linked})
  # To Windows' linkers, an exported function in such a file clashes with its import.
  if(WIN32)
    target_link_options(test_objects INTERFACE $<IF:$<BOOL:${MSVC}>,/FORCE:MULTIPLE,LINKER:--allow-multiple-definition>)
  endif()
  target_link_libraries(test_support PUBLIC test_objects)
endif()

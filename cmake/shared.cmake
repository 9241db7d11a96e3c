# The shared engine exports its public API alone, but the libraries beside it also call private functions, such as those
# for memory and files. These keep no state, so each library links its own hidden copy of the ones that it calls.
add_library(tocsin_private STATIC EXCLUDE_FROM_ALL)
tocsin_compile(tocsin_private)
foreach(property SOURCES INCLUDE_DIRECTORIES COMPILE_DEFINITIONS C_VISIBILITY_PRESET POSITION_INDEPENDENT_CODE)
  get_target_property(value tocsin ${property})
  set_property(TARGET tocsin_private PROPERTY ${property} "${value}")
endforeach()
get_target_property(linked tocsin LINK_LIBRARIES)
list(FILTER linked EXCLUDE REGEX "^::@") # CMake's notes of the folder that each came from
target_link_libraries(tocsin_private PRIVATE ${linked})

if(MSVC)
  set(options /FORCE:MULTIPLE)
elseif(APPLE)
  set(options LINKER:-dead_strip,-dead_strip_dylibs)
else()
  target_compile_options(tocsin_private PRIVATE -ffunction-sections -fdata-sections)
  # To Windows' linkers, a public function in a copied file clashes with its import.
  set(options LINKER:--gc-sections,--as-needed $<$<BOOL:${WIN32}>:LINKER:--allow-multiple-definition>)
endif()

target_link_options(tocsin_private INTERFACE ${options})

get_property(libraries GLOBAL PROPERTY TOCSIN_LIBRARIES)
if(CMAKE_EXECUTABLE_FORMAT STREQUAL ELF)
  # This also hides the linker's own symbols, such as _end.
  file(CONFIGURE OUTPUT exports.map CONTENT "{ global: tocsin_*; local: *; };\n")
  set_property(TARGET ${libraries} APPEND PROPERTY LINK_OPTIONS LINKER:--version-script=${PROJECT_BINARY_DIR}/exports.map)
endif()
list(REMOVE_ITEM libraries tocsin)
foreach(library ${libraries})
  target_link_libraries(${library} PRIVATE tocsin_private)
endforeach()

# So do the tests that look inside.
if(TARGET test_support)
  target_link_libraries(test_support PUBLIC tocsin_private)
endif()

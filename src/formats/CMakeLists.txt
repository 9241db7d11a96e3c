tocsin_add_folder(tocsin)

# Found here, so that every reader and test can ask for TOCSIN_HAVE_EXPAT.
tocsin_use(tocsin EXPAT "definitions in XML" expat)

# load.c gets its table of readers from the names of the subfolders. Ours comes last, once the others have claimed
# their XML.
file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
set(table "")
foreach(list ${lists})
  get_filename_component(folder ${list} DIRECTORY)
  get_filename_component(name ${folder} NAME)
  add_subdirectory(${name})
  if(NOT name STREQUAL "xml")
    string(APPEND table "FORMAT(${name})\n")
  endif()
endforeach()
file(CONFIGURE OUTPUT formats.inc CONTENT "${table}FORMAT(xml)\n")
target_include_directories(tocsin PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

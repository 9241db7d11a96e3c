# The sounds are made while building, by a program that must run on the machine that builds.
option(TOCSIN_DEMO "Build the demo and the examples' sounds" ${PROJECT_IS_TOP_LEVEL})
set(TOCSIN_SYNTH "" CACHE FILEPATH "When cross-compiling: demo/tocsin_synth from a native build")
if(NOT TOCSIN_DEMO)
  return()
elseif(TOCSIN_SYNTH)
  add_executable(tocsin_synth IMPORTED GLOBAL)
  set_target_properties(tocsin_synth PROPERTIES IMPORTED_LOCATION ${TOCSIN_SYNTH})
elseif(CMAKE_CROSSCOMPILING AND NOT CMAKE_CROSSCOMPILING_EMULATOR)
  message(STATUS "Tocsin is built without its demo: to have it when cross-compiling, set TOCSIN_SYNTH to "
                 "demo/tocsin_synth from a native build")
  return()
else()
  file(GLOB sources CONFIGURE_DEPENDS synth/*.c)
  add_executable(tocsin_synth ${sources})
  tocsin_compile(tocsin_synth)
  target_include_directories(tocsin_synth PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(tocsin_synth PRIVATE $<$<NOT:$<BOOL:${WIN32}>>:m>)
endif()

# tocsin_add_sounds(target set folder) makes a target that writes the WAV files of a set (village, strategy or crypt)
# into a folder. The tables at the ends of synth/village.c and synth/games.c name them.
function(tocsin_add_sounds target set folder)
  add_custom_command(OUTPUT ${target}.stamp
    COMMAND ${CMAKE_COMMAND} -E make_directory ${folder}
    COMMAND tocsin_synth ${set} ${folder}
    COMMAND ${CMAKE_COMMAND} -E touch ${target}.stamp
    DEPENDS tocsin_synth COMMENT "Synthesising the ${set} sounds" VERBATIM)
  add_custom_target(${target} DEPENDS ${target}.stamp)
endfunction()

set(texts village.scene sounds/audio_class.xml sounds/audio_group.xml)
foreach(text ${texts})
  configure_file(${text} ${text} COPYONLY)
endforeach()
list(TRANSFORM texts PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
tocsin_add_sounds(tocsin_demo_sounds village ${CMAKE_CURRENT_BINARY_DIR}/sounds)

add_custom_command(OUTPUT embedded.c
  COMMAND tocsin_synth embed embedded.c ${CMAKE_CURRENT_SOURCE_DIR} $<IF:$<STREQUAL:${CMAKE_C_BYTE_ORDER},BIG_ENDIAN>,big,little>
  DEPENDS tocsin_synth ${texts} COMMENT "Embedding the demo" VERBATIM)
add_library(tocsin_demo STATIC ${CMAKE_CURRENT_BINARY_DIR}/embedded.c)
tocsin_compile(tocsin_demo)
target_include_directories(tocsin_demo PUBLIC . ${PROJECT_SOURCE_DIR}/include)
add_dependencies(tocsin_demo tocsin_demo_sounds)

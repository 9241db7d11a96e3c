# The window, for the examples that have one and for `tocsin movie`.
if(TARGET tocsin_device)
  add_library(example_window STATIC EXCLUDE_FROM_ALL window.c)
  tocsin_compile(example_window)
  target_include_directories(example_window PUBLIC .)
  target_compile_definitions(example_window PRIVATE SDL_MAIN_HANDLED EXAMPLE_SDL=${TOCSIN_SDL_VERSION})
  target_link_libraries(example_window PUBLIC tocsin_device $<$<NOT:$<BOOL:${WIN32}>>:m>
    PRIVATE PkgConfig::TOCSIN_SDL${TOCSIN_SDL_VERSION})
endif()

if(TARGET example_window AND TARGET tocsin_movie)
  add_library(example_cinema STATIC EXCLUDE_FROM_ALL cinema.c)
  tocsin_compile(example_cinema)
  target_compile_definitions(example_cinema PUBLIC EXAMPLE_HAVE_CINEMA)
  target_link_libraries(example_cinema PUBLIC example_window tocsin_movie)
endif()

# Each subfolder is one example.
option(TOCSIN_EXAMPLES "Build the examples" ${PROJECT_IS_TOP_LEVEL})
if(NOT TOCSIN_EXAMPLES)
  return()
endif()

file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(list ${lists})
  get_filename_component(folder ${list} DIRECTORY)
  add_subdirectory(${folder})
endforeach()

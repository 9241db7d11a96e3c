# Each workloads/TOPIC.c joins the program by being there. One that needs a library has a TOPIC.cmake beside it.
option(TOCSIN_BENCH "Offer the target tocsin_bench" ${PROJECT_IS_TOP_LEVEL})
if(NOT TOCSIN_BENCH OR NOT UNIX OR CMAKE_CROSSCOMPILING)
  return()
endif()

# Only OpenAL's headers: the libraries are loaded at run time, two versions at once.
find_path(TOCSIN_OPENAL_INCLUDE AL/alext.h)
if(NOT TOCSIN_OPENAL_INCLUDE)
  message(STATUS "Tocsin is built without OpenAL's headers: the benchmark")
  return()
endif()

file(GLOB topics CONFIGURE_DEPENDS workloads/*.c)
set(table "")
foreach(topic ${topics})
  get_filename_component(name ${topic} NAME_WE)
  string(APPEND table "BENCH_TOPIC(${name})\n")
endforeach()
file(CONFIGURE OUTPUT topics.inc CONTENT "${table}")

add_executable(tocsin_bench EXCLUDE_FROM_ALL ${topics})
tocsin_add_folder(tocsin_bench)
tocsin_compile(tocsin_bench)
set_target_properties(tocsin_bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_include_directories(tocsin_bench PRIVATE . ${CMAKE_CURRENT_BINARY_DIR})
target_include_directories(tocsin_bench SYSTEM PRIVATE ${TOCSIN_OPENAL_INCLUDE})
target_compile_definitions(tocsin_bench PRIVATE _GNU_SOURCE TOCSIN_BUILD_DIR="${PROJECT_BINARY_DIR}")
target_link_libraries(tocsin_bench PRIVATE tocsin m ${CMAKE_DL_LIBS})

file(GLOB extras CONFIGURE_DEPENDS workloads/*.cmake)
foreach(extra ${extras})
  include(${extra})
endforeach()

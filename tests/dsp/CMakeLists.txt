# Also a project by itself, of the kernels and their checks alone, which is what cross.sh builds for other CPUs.
cmake_minimum_required(VERSION 3.21)
get_filename_component(root ${CMAKE_CURRENT_SOURCE_DIR}/../.. ABSOLUTE)
if(NOT TARGET tocsin)
  project(tocsin_kernels LANGUAGES C)
  include(${root}/cmake/targets.cmake)
endif()

# The kernels are private, and hidden in a shared library, so the test compiles its own.
file(GLOB kernels CONFIGURE_DEPENDS ${root}/src/dsp/*.c ${root}/src/dsp/x86/*.c ${root}/src/dsp/arm/*.c)
add_executable(test_kernels EXCLUDE_FROM_ALL ${kernels} ${root}/src/base/cpu.c ${root}/src/base/memory.c)
tocsin_add_folder(test_kernels)
tocsin_compile(test_kernels)
target_include_directories(test_kernels PRIVATE ${root}/src ${root}/include)
target_link_libraries(test_kernels PRIVATE $<$<NOT:$<BOOL:${WIN32}>>:m>)

if(TARGET tests)
  add_dependencies(tests test_kernels)
  add_test(NAME test_kernels COMMAND test_kernels)
  add_subdirectory(engine)
endif()

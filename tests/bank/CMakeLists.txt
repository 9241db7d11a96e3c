if(NOT TOCSIN_HAVE_EXPAT)
  return()
endif()

add_library(test_banks STATIC EXCLUDE_FROM_ALL banks.c)
tocsin_compile(test_banks)
target_link_libraries(test_banks PUBLIC test_support)
tocsin_add_tests(test_banks)

if(TARGET tocsin_cli AND TOCSIN_HAVE_CJSON AND TOCSIN_HAVE_SNDFILE)
  add_subdirectory(commands)
endif()
add_subdirectory(inside)

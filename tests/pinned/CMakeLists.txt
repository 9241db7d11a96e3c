# The scenes' sounds are WAV files and their definitions are XML.
if(TOCSIN_HAVE_SNDFILE AND TOCSIN_HAVE_EXPAT)
  add_library(test_pinned_support STATIC EXCLUDE_FROM_ALL pin.c sounds.c)
  tocsin_compile(test_pinned_support)
  target_link_libraries(test_pinned_support PUBLIC test_support)
  tocsin_add_tests(test_pinned_support)
  target_compile_definitions(test_pinned PRIVATE
    HAS_HRTF=$<AND:$<BOOL:${TOCSIN_HAVE_MYSOFA}>,$<BOOL:${TOCSIN_DEFAULT_SOFA}>>)
endif()

if(TOCSIN_HAVE_SNDFILE AND TOCSIN_HAVE_EXPAT)
  # It is given none of Tocsin's headers or libraries, so it cannot share a mistake with the mixer.
  add_library(reference_renderer STATIC EXCLUDE_FROM_ALL renderer.c)
  tocsin_compile(reference_renderer)
  tocsin_add_tests(reference_renderer)
endif()

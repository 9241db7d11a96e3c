if(TOCSIN_HAVE_UTF8PROC)
  tocsin_add_tests()
endif()

# The definitions are XML.
if(TOCSIN_HAVE_EXPAT)
  tocsin_add_tests()
  target_include_directories(test_mix_module PRIVATE ${PROJECT_SOURCE_DIR}/src)
endif()

if(TARGET tocsin_cli AND TOCSIN_HAVE_ZIP AND TOCSIN_HAVE_SNDFILE AND TOCSIN_HAVE_EXPAT)
  tocsin_add_tests()
  # Mounts have no public interface of their own.
  target_include_directories(test_mounts PRIVATE ${PROJECT_SOURCE_DIR}/src)
  add_subdirectory(names)
endif()

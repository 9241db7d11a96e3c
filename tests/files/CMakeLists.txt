if(TARGET tocsin_cli AND TOCSIN_HAVE_ZIP AND TOCSIN_HAVE_SNDFILE AND TOCSIN_HAVE_EXPAT AND TOCSIN_HAVE_CJSON)
  tocsin_add_tests(Threads::Threads)
  # Mounts have no public interface of their own.
  target_include_directories(test_mounts PRIVATE ${PROJECT_SOURCE_DIR}/src)
  add_subdirectory(names)
endif()

# Mounts have no public interface of their own, and a shared library hides the private one.
if(TOCSIN_HAVE_ZIP AND NOT BUILD_SHARED_LIBS)
  tocsin_add_tests()
  target_include_directories(test_mounts PRIVATE ${PROJECT_SOURCE_DIR}/src)
endif()

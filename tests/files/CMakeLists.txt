# Mounts have no public interface of their own.
if(TOCSIN_HAVE_ZIP)
  tocsin_add_tests()
  target_include_directories(test_mounts PRIVATE ${PROJECT_SOURCE_DIR}/src)
endif()

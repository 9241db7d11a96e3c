# The rig's sounds are WAV files and its definitions are XML.
if(TARGET tocsin_cli AND TOCSIN_HAVE_SNDFILE AND TOCSIN_HAVE_EXPAT AND TOCSIN_HAVE_VORBIS AND TOCSIN_HAVE_ZIP)
  tocsin_add_tests(Threads::Threads)
  target_include_directories(test_watcher PRIVATE ${PROJECT_SOURCE_DIR}/src)
endif()

# The rig's sounds are WAV files and its definitions are XML.
if(TOCSIN_HAVE_SNDFILE AND TOCSIN_HAVE_EXPAT)
  include_directories(${PROJECT_SOURCE_DIR}/src)
  tocsin_add_tests(test_engine_support tocsin_npc Threads::Threads)
endif()

# The rig's sounds are WAV files and its definitions are XML.
if(TOCSIN_HAVE_SNDFILE AND TOCSIN_HAVE_EXPAT)
  tocsin_add_tests(Threads::Threads)
endif()

# The tests in JavaScript need Node and Chromium, and run.sh runs them.
if(TARGET tocsin_studio AND UNIX AND TOCSIN_HAVE_SNDFILE)
  tocsin_add_tests(tocsin_studio PkgConfig::TOCSIN_CJSON)
endif()

tocsin_add_tests(PkgConfig::TOCSIN_PLOT)

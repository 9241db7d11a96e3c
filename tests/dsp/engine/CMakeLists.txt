tocsin_add_tests()

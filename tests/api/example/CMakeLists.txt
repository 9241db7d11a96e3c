tocsin_add_tests()
add_dependencies(test_jobs_example example_jobs)

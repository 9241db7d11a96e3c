# These start from the fuzz targets' samples and seeds.
if(NOT TARGET fuzz_seeds OR NOT TARGET tocsin_cli)
  return()
endif()

tocsin_add_tests(test_samples test_genie_install test_audio_files)

target_link_libraries(test_failures PRIVATE tocsin_npc tocsin_movie)
target_link_options(test_failures PRIVATE -Wl,--wrap=tocsin_host_read,--wrap=tocsin_host_write)
target_compile_definitions(test_failures PRIVATE SEEDS="${PROJECT_BINARY_DIR}/tests/fuzz/seeds")
set_tests_properties(test_failures PROPERTIES FIXTURES_REQUIRED seeds)
target_link_libraries(test_bounds PRIVATE PkgConfig::TOCSIN_ZIP PkgConfig::TOCSIN_ZLIB)

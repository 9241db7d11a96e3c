tocsin_add_tests()
add_dependencies(test_crypt_example example_crypt)

set(crypt ${PROJECT_SOURCE_DIR}/examples/crypt)
target_sources(test_crypt_rooms PRIVATE ${crypt}/crypt.c ${crypt}/level.c ${crypt}/own_sounds.c)
target_include_directories(test_crypt_rooms PRIVATE ${crypt})
target_link_libraries(test_crypt_rooms PRIVATE tocsin_npc)
add_dependencies(test_crypt_rooms example_crypt_sounds)

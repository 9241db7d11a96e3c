tocsin_add_folder(tocsin)

# A CPU family's files compile to nothing for another family, so that one build can hold several, as macOS's do.
file(GLOB family_sources CONFIGURE_DEPENDS x86/*.c arm/*.c)
target_sources(tocsin PRIVATE ${family_sources})

if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/effects/CMakeLists.txt)
  add_subdirectory(effects)
endif()

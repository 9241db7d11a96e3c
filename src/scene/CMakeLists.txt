tocsin_add_folder(tocsin)
file(GLOB verbs CONFIGURE_DEPENDS verbs/*.c)
target_sources(tocsin PRIVATE ${verbs})

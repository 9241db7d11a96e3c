add_library(tocsin_npc)
tocsin_library(tocsin_npc)
tocsin_add_folder(tocsin_npc)
target_link_libraries(tocsin_npc PUBLIC tocsin PRIVATE $<$<NOT:$<BOOL:${WIN32}>>:m>)

tocsin_add_folder(tocsin)
tocsin_use(tocsin ZLIB "the dat files of Age of Kings" zlib)

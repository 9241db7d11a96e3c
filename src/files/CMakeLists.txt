tocsin_add_folder(tocsin)
tocsin_use(tocsin ZIP "zip and pk3 archives" libzip zlib)

tocsin_add_folder(tocsin)

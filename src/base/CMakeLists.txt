tocsin_add_folder(tocsin)
tocsin_use(tocsin UTF8PROC "names outside ASCII that match in any case and composition" libutf8proc)

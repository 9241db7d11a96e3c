tocsin_add_folder(tocsin)
tocsin_use(tocsin KISSFFT "the convolution effect" kissfft-float)

# tocsin_c_array(result name file) gives the C definition of an array of unsigned char that holds a file's bytes.
function(tocsin_c_array result name file)
  string(REPEAT "[0-9a-f]" 64 line)
  file(READ ${file} bytes HEX)
  string(REGEX REPLACE "(${line})" "\\1\n" bytes "${bytes}")
  string(REGEX REPLACE "([0-9a-f][0-9a-f])" "0x\\1," bytes "${bytes}")
  set(${result} "const unsigned char ${name}[] = {\n${bytes}};\n" PARENT_SCOPE)
endfunction()

# WebAssembly, with the Emscripten whose emcc is on the PATH.
if(NOT tocsin_emscripten)
  execute_process(COMMAND em-config EMSCRIPTEN_ROOT OUTPUT_VARIABLE tocsin_emscripten OUTPUT_STRIP_TRAILING_WHITESPACE
    COMMAND_ERROR_IS_FATAL ANY)
endif()
# Each of these takes a run of Python to find, which every check of the compiler would otherwise repeat.
set(CMAKE_TRY_COMPILE_PLATFORM_VARIABLES tocsin_emscripten EMSCRIPTEN_VERSION CMAKE_C_COMPILER_VERSION)
include(${tocsin_emscripten}/cmake/Modules/Platform/Emscripten.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/prefixes.cmake)

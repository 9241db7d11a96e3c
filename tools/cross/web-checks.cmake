# Emscripten's own checks of a type's size link and run a program each, which is slow and fails with newer versions of
# Node.js. This has the dependencies use CMake's, and only compile.
list(FILTER CMAKE_MODULE_PATH EXCLUDE REGEX emscripten)
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)

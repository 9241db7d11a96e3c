# The tocsin_movie library exists only where FFmpeg 5.1 or later does.
option(TOCSIN_WITH_FFMPEG "movies" ${TOCSIN_OPTIONAL})
if(TOCSIN_WITH_FFMPEG)
  tocsin_find(FFMPEG libavformat>=59.27 libavcodec libavutil libswscale libswresample)
endif()
if(NOT TOCSIN_WITH_FFMPEG OR NOT found)
  message(STATUS "Tocsin is built without FFmpeg: movies")
  return()
endif()

add_library(tocsin_movie)
tocsin_add_folder(tocsin_movie)
tocsin_library(tocsin_movie)
target_link_libraries(tocsin_movie PUBLIC tocsin PRIVATE PkgConfig::TOCSIN_FFMPEG $<$<NOT:$<BOOL:${WIN32}>>:m>)

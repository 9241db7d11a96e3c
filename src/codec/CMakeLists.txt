tocsin_add_folder(tocsin)
tocsin_use(tocsin SNDFILE "WAV, AIFF, FLAC and Opus" sndfile ogg)
tocsin_use(tocsin VORBIS "Ogg Vorbis" vorbisfile vorbis ogg)
tocsin_use(tocsin MPG123 "MP3" libmpg123)
tocsin_use(tocsin EBUR128 "measuring loudness" libebur128)

if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/hrtf/CMakeLists.txt)
  add_subdirectory(hrtf)
endif()

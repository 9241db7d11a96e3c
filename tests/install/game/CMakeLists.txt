# A game's own project, which tests/install/check.sh builds outside the checkout.
cmake_minimum_required(VERSION 3.21)
project(game LANGUAGES C)

if(TOCSIN_URL)
  include(FetchContent)
  FetchContent_Declare(tocsin GIT_REPOSITORY ${TOCSIN_URL} GIT_TAG main)
  FetchContent_MakeAvailable(tocsin)
else()
  find_package(tocsin 0.1 REQUIRED COMPONENTS device npc ${MORE_PARTS})
endif()

add_executable(game game.c)
target_link_libraries(game PRIVATE tocsin::device tocsin::npc)

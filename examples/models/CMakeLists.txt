# This folder also builds by itself, against the installed SDK.
cmake_minimum_required(VERSION 3.25)
project(models LANGUAGES CXX)

if(NOT TARGET heed::sdk)
  find_package(heed REQUIRED)
endif()
find_package(SQLite3 REQUIRED)

add_executable(models main.cpp registry.cpp)
target_link_libraries(models PRIVATE heed::sdk SQLite::SQLite3)

cmake_minimum_required(VERSION 3.25)
project(queue LANGUAGES CXX)

find_package(heed 0.1 REQUIRED)
add_executable(queue queue.cpp)
target_link_libraries(queue PRIVATE heed::sdk)

# The test copies this one out of docs/sdk.md.
add_executable(widgets widgets.cpp)
target_link_libraries(widgets PRIVATE heed::sdk)

add_executable(time_processes EXCLUDE_FROM_ALL main.cpp)
target_link_libraries(time_processes PRIVATE heed_data heed_os)
# A child's peak memory starts from its parent's, so this must be small.
target_link_options(time_processes PRIVATE -static)

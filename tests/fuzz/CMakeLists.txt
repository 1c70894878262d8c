# Only scripts/sanitize builds this: it needs Clang's libFuzzer.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(heed-fuzz EXCLUDE_FROM_ALL ${sources})
target_include_directories(heed-fuzz PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(heed-fuzz PRIVATE heed_hosts heed_mcp)
target_link_options(heed-fuzz PRIVATE -fsanitize=fuzzer)

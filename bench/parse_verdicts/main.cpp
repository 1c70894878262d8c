// Reads NUL-terminated commands, and prints a line for each: "ok", or the parser's error.
#include <cstdio>
#include <string>

#include "shell/parser.hpp"

int main() {
  std::string command;
  for (int c = std::getchar(); c != EOF; c = std::getchar()) {
    if (c != '\0') {
      command += static_cast<char>(c);
      continue;
    }
    const auto tree = heed::shell::parse(command);
    std::puts(tree ? "ok" : tree.error().message.c_str());
    command.clear();
  }
}

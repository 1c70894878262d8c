#pragma once

#include <string>

#include "os/capture.hpp"
#include "os/files.hpp"

namespace heed::languages {

// A scratch directory in which to ask the real programs.
class Playground {
 public:
  os::Answer run(const Strings& arguments, const std::string& input = "") const {
    return os::capture({.arguments = arguments,
                        .directory = scratch_.path(),
                        .environment = Strings{"PATH=/usr/bin:/bin", "LC_ALL=C.UTF-8"},
                        .input = input})
        .value();
  }
  std::string file(std::string_view name) const { return scratch_.path() + "/" + std::string(name); }
  Strings files() const {
    Strings names;
    for (const auto listed = run({"ls", "-A"}); const auto name : text::split(listed.output, "\n"))
      names.emplace_back(name);
    return names;
  }

 private:
  os::ScratchDirectory scratch_ = os::ScratchDirectory::create().value();
};

inline Strings operator+(Strings head, const Strings& tail) {
  head.insert(head.end(), tail.begin(), tail.end());
  return head;
}

inline Strings words_of(std::string_view line) {
  const auto words = text::split(line, " ");
  return {words.begin(), words.end()};
}

}  // namespace heed::languages

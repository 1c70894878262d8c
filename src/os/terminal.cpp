#include "os/terminal.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>

#include "os/files.hpp"

namespace heed::os {
namespace {

struct Lineage {
  std::string parent;
  std::string terminal;
};

std::optional<Lineage> lineage_of(const std::string& process) {
  const auto status = read_start(fmt::format("/proc/{}/stat", process), 1024);
  if (!status) return std::nullopt;
  // The fields follow the name, which may itself hold spaces and parentheses.
  const auto fields = text::split(std::string_view(*status).substr(status->rfind(')') + 1), " ");
  if (fields.size() < 5) return std::nullopt;
  return Lineage{std::string(fields[1]), std::string(fields[4])};
}

}  // namespace

bool is_terminal(int descriptor) { return isatty(descriptor) == 1; }

std::optional<Terminal> Terminal::open() {
  Descriptor device(::open("/dev/tty", O_RDWR | O_NOCTTY | O_CLOEXEC));
  // A background job that read from it would be stopped.
  if (!device || tcgetpgrp(device.number()) != getpgrp()) return std::nullopt;
  return Terminal(std::move(device));
}

void Terminal::show(std::string_view text) const { write_all(device_.number(), text); }

std::optional<std::string> Terminal::ask(std::string_view prompt) const {
  if (!write_all(device_.number(), prompt)) return std::nullopt;
  std::string line;
  // Byte by byte, since what follows the line is the command's input.
  while (line.size() < 4096) {
    char byte = 0;
    const ssize_t count = read(device_.number(), &byte, 1);
    if (count < 0 && errno == EINTR) continue;
    if (count <= 0) break;
    if (byte == '\n' || byte == '\r') return line;
    line += byte;
  }
  show("\n");
  return std::nullopt;
}

std::vector<Strings> ancestors_on_terminal() {
  std::vector<Strings> ancestors;
  const auto own = lineage_of("self");
  if (!own || own->terminal == "0") return ancestors;
  std::string process = own->parent;
  while (const auto lineage = lineage_of(process)) {
    if (lineage->terminal == own->terminal) {
      const std::string line = read_start(fmt::format("/proc/{}/cmdline", process), 4096).value_or("");
      const auto words = text::split(line, std::string_view("\0", 1));
      ancestors.emplace_back(words.begin(), words.end());
    }
    process = lineage->parent;
  }
  return ancestors;
}

}  // namespace heed::os

#include "os/marks.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <cerrno>

namespace heed::os {
namespace {

Descriptor open_mark(const std::string& path) {
  return Descriptor(open(path.c_str(), O_WRONLY | O_CREAT | O_NONBLOCK | O_NOFOLLOW | O_CLOEXEC, 0600));
}

}  // namespace

Result<> make_mark(const std::string& path) {
  if (!open_mark(path)) return system_failure("create", path);
  return {};
}

Result<Descriptor> lock_mark(const std::string& path) {
  Descriptor mark = open_mark(path);
  if (!mark) return system_failure("create", path);
  while (flock(mark.number(), LOCK_EX) != 0) {
    if (errno != EINTR) return system_failure("lock", path);
  }
  return mark;
}

void touch(const std::string& path) { utimensat(AT_FDCWD, path.c_str(), nullptr, 0); }

}  // namespace heed::os

#include "os/machine.hpp"

#include <unistd.h>

#include <ctime>

#include "base/text.hpp"
#include "os/descriptor.hpp"
#include "os/files.hpp"

namespace heed::os {

std::string boot_id() {
  return std::string(text::trim(read_start("/proc/sys/kernel/random/boot_id", 64).value_or("")));
}

std::int64_t uptime_seconds() {
  timespec uptime{};
  clock_gettime(CLOCK_BOOTTIME, &uptime);
  return uptime.tv_sec;
}

Result<std::string> random_bytes(std::size_t count) {
  std::string bytes(count, '\0');
  if (getentropy(bytes.data(), count) != 0) return system_failure("get", "random bytes");
  return bytes;
}

}  // namespace heed::os

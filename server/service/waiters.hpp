#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <mutex>
#include <string>
#include <unordered_map>
#include <vector>

#include "os/clock.hpp"

namespace heed::server {

// The topic that changes whenever any request does. Every other topic is a request's id.
inline constexpr const char* any_request = "*";

// Calls that wait for a change. Each costs an entry here, and no thread or database connection.
class Waiters {
 public:
  using Resume = std::function<void()>;

  // Take one before reading the database. A change after it cannot slip past `park`.
  std::uint64_t mark() const;
  // Calls `resume` once: when the topic has changed since `mark`, or when the deadline has passed.
  void park(const std::string& topic, std::uint64_t mark, os::Deadline deadline, Resume resume);

  // With "", every request counts as changed.
  void changed(const std::string& request);
  // Ends the waits that are due. `any_request` wakes only here, so a burst of changes reloads an inbox once.
  void tick();
  std::size_t count() const;

 private:
  struct Waiter {
    os::Deadline deadline;
    Resume resume;
  };

  std::uint64_t& last_change(const std::string& topic);
  void wake(const std::string& topic);
  void resume_if(const std::function<bool(const Waiter&)>& is_due);

  mutable std::mutex mutex_;
  std::unordered_multimap<std::string, Waiter> parked_;
  std::uint64_t changes_ = 0;
  // By a hash of the topic. A collision costs one needless look at the database.
  std::array<std::uint64_t, 4096> last_changes_{};
  bool inbox_is_stale_ = false;
};

}  // namespace heed::server

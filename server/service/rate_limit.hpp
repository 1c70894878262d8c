#pragma once

#include <chrono>
#include <cstdint>
#include <mutex>
#include <string>
#include <unordered_map>

namespace heed::server {

// A token bucket for each client, which holds one minute's allowance.
class RateLimit {
 public:
  explicit RateLimit(std::int64_t per_minute) : cost_(Clock::duration(window) / per_minute) {}

  // 0 if the client may go on. Otherwise, the seconds until it may.
  std::int64_t take(const std::string& client);
  void forget_idle_clients();

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr std::chrono::minutes window{1};

  Clock::duration cost_;
  std::mutex mutex_;
  std::unordered_map<std::string, Clock::time_point> full_at_;
};

}  // namespace heed::server

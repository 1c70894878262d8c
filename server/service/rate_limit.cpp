#include "server/service/rate_limit.hpp"

#include <algorithm>

namespace heed::server {

std::int64_t RateLimit::take(const std::string& client) {
  const std::lock_guard lock(mutex_);
  const Clock::time_point now = Clock::now();
  Clock::time_point& full_at = full_at_[client];
  const Clock::time_point next = std::max(full_at, now) + cost_;
  if (next > now + window) return std::chrono::ceil<std::chrono::seconds>(next - now - window).count();
  full_at = next;
  return 0;
}

void RateLimit::forget_idle_clients() {
  const std::lock_guard lock(mutex_);
  std::erase_if(full_at_, [now = Clock::now()](const auto& client) { return client.second < now; });
}

}  // namespace heed::server

#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <map>
#include <mutex>
#include <string>
#include <string_view>

namespace heed::server {

enum class Event { filed, approved, denied, spent, webhook_delivered, webhook_failed, database_error };

// One instance's counters. Their labels are the server's own words, never a client's.
class Metrics {
 public:
  void count(Event event) { ++events_.at(static_cast<std::size_t>(event)); }
  // `seconds` leaves out the time spent waiting for a change.
  void count_response(std::string_view route, int status, double seconds);
  void set_pending(std::int64_t requests) { pending_ = requests; }

  // In Prometheus's text format.
  std::string text(std::size_t waiting) const;

 private:
  static constexpr std::array<double, 6> bounds{0.001, 0.005, 0.025, 0.1, 0.5, 2.5};

  std::array<std::atomic<std::uint64_t>, 7> events_{};
  std::atomic<std::int64_t> pending_ = 0;
  mutable std::mutex mutex_;
  std::map<std::pair<std::string_view, int>, std::uint64_t> responses_;
  std::array<std::uint64_t, bounds.size()> within_bound_{};
  std::uint64_t total_ = 0;
  double total_seconds_ = 0;
};

}  // namespace heed::server

#include "server/service/metrics.hpp"

#include <fmt/core.h>

#include "base/names.hpp"

namespace heed::server {
namespace {

constexpr Names<Event, 7> event_names{
    {"filed", "approved", "denied", "spent", "webhook_delivered", "webhook_failed", "database_error"}};

std::string metric_heading(std::string_view name, std::string_view type, std::string_view help) {
  return fmt::format("# HELP {0} {2}\n# TYPE {0} {1}\n", name, type, help);
}

}  // namespace

void Metrics::count_response(std::string_view route, int status, double seconds) {
  const std::lock_guard lock(mutex_);
  ++responses_[{route, status}];
  for (std::size_t i = 0; i < bounds.size(); ++i) within_bound_[i] += seconds <= bounds[i] ? 1 : 0;
  ++total_;
  total_seconds_ += seconds;
}

std::string Metrics::text(std::size_t waiting) const {
  std::string page = metric_heading("heed_pending_requests", "gauge", "Requests that wait for a decision.");
  page += fmt::format("heed_pending_requests {}\n", pending_.load());
  page += metric_heading("heed_waiting_calls", "gauge", "Long polls that this instance holds open.");
  page += fmt::format("heed_waiting_calls {}\n", waiting);
  page += metric_heading("heed_events_total", "counter", "What has happened on this instance.");
  for (std::size_t i = 0; i < events_.size(); ++i)
    page +=
        fmt::format("heed_events_total{{event=\"{}\"}} {}\n", event_names.spellings[i], events_[i].load());

  const std::lock_guard lock(mutex_);
  page += metric_heading("heed_http_responses_total", "counter", "Responses by route and status.");
  for (const auto& [labels, count] : responses_) {
    page += fmt::format("heed_http_responses_total{{route=\"{}\",status=\"{}\"}} {}\n", labels.first,
                        labels.second, count);
  }
  page += metric_heading("heed_http_seconds", "histogram", "Time to answer, without a long poll's wait.");
  for (std::size_t i = 0; i < bounds.size(); ++i)
    page += fmt::format("heed_http_seconds_bucket{{le=\"{}\"}} {}\n", bounds[i], within_bound_[i]);
  return page + fmt::format(
                    "heed_http_seconds_bucket{{le=\"+Inf\"}} {0}\n"
                    "heed_http_seconds_sum {1}\nheed_http_seconds_count {0}\n",
                    total_, total_seconds_);
}

}  // namespace heed::server

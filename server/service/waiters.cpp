#include "server/service/waiters.hpp"

#include <utility>

// `resume` only queues work, so it is called with the lock held.
namespace heed::server {

std::uint64_t Waiters::mark() const {
  const std::lock_guard lock(mutex_);
  return changes_;
}

void Waiters::park(const std::string& topic, std::uint64_t mark, os::Deadline deadline, Resume resume) {
  const std::lock_guard lock(mutex_);
  if (last_change(topic) > mark) return resume();
  parked_.emplace(topic, Waiter{deadline, std::move(resume)});
}

void Waiters::changed(const std::string& request) {
  const std::lock_guard lock(mutex_);
  inbox_is_stale_ = true;
  if (!request.empty()) return wake(request);
  last_changes_.fill(++changes_);
  resume_if([](const Waiter&) { return true; });
}

void Waiters::tick() {
  const std::lock_guard lock(mutex_);
  if (std::exchange(inbox_is_stale_, false)) wake(any_request);
  resume_if([](const Waiter& waiter) { return waiter.deadline.passed(); });
}

std::size_t Waiters::count() const {
  const std::lock_guard lock(mutex_);
  return parked_.size();
}

std::uint64_t& Waiters::last_change(const std::string& topic) {
  return last_changes_[std::hash<std::string>()(topic) % last_changes_.size()];
}

void Waiters::wake(const std::string& topic) {
  last_change(topic) = ++changes_;
  const auto [first, last] = parked_.equal_range(topic);
  for (auto waiter = first; waiter != last; ++waiter) waiter->second.resume();
  parked_.erase(first, last);
}

void Waiters::resume_if(const std::function<bool(const Waiter&)>& is_due) {
  for (auto waiter = parked_.begin(); waiter != parked_.end();) {
    const bool due = is_due(waiter->second);
    if (due) waiter->second.resume();
    waiter = due ? parked_.erase(waiter) : std::next(waiter);
  }
}

}  // namespace heed::server

#include "consent/rules.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <functional>
#include <utility>

namespace heed::consent {
namespace {

struct MemoryStore : Store {
  std::vector<Request> requests;
  // Stands for another process that gets in between a read and a write.
  std::function<void()> before_replace;

  Result<> add(const Request& request) override {
    requests.push_back(request);
    return {};
  }
  Result<bool> replace(const Request& next) override {
    if (const auto rival = std::exchange(before_replace, {})) rival();
    Request& stored = *std::ranges::find(requests, next.token, &Request::token);
    if (stored.revision + 1 != next.revision) return false;
    stored = next;
    return true;
  }
  Result<std::vector<Request>> with_prefix(std::string_view prefix) override {
    std::vector<Request> found = requests;
    std::erase_if(found, [&](const Request& request) { return !request.token.starts_with(prefix); });
    return found;
  }
  Result<std::vector<Request>> open_requests(std::string_view /*conversation*/) override { return requests; }
};

MemoryStore store_with(State state, const std::string& boot = "first") {
  MemoryStore store;
  store.requests = {
      {.token = "abcdef01", .state = state, .fingerprint = "plan", .since = {10'000, boot, 50}}};
  return store;
}

std::optional<ErrorCode> use(Store& store, const Moment& now) {
  const auto spent = spend(store, "abcdef", {"plan"}, now);
  return spent ? std::nullopt : std::optional(spent.error().code);
}

TEST(Consent, EitherClockEndsAnApproval) {
  const std::vector<std::pair<Moment, bool>> cases{
      {{10'899, "first", 949}, true}, {{10'900, "first", 60}, false}, {{10'001, "first", 950}, false},
      {{5'000, "first", 950}, false}, {{5'000, "first", 60}, true},   {{10'001, "second", 60}, false},
  };
  for (const auto& [now, lasts] : cases) {
    MemoryStore store = store_with(State::approved);
    EXPECT_EQ(use(store, now), lasts ? std::nullopt : std::optional(ErrorCode::token_expired))
        << now.wall << " " << now.boot << " " << now.uptime;
  }
}

TEST(Consent, AClockSetBackRevivesNothing) {
  MemoryStore store = store_with(State::approved, "");
  EXPECT_EQ(use(store, {11'000}), ErrorCode::token_expired);
  EXPECT_EQ(use(store, {10'001}), ErrorCode::token_expired);
  store = store_with(State::approved, "");
  EXPECT_EQ(use(store, {5'000}), ErrorCode::token_expired);
}

TEST(Consent, OnlyTheFirstYesStartsTheApprovalsTime) {
  MemoryStore store = store_with(State::pending);
  EXPECT_EQ(answer(store, "abcdef", {Answer::confirm}, {10'800, "first", 850})->expires_at(), 11'700);
  EXPECT_EQ(answer(store, "abcdef", {Answer::confirm}, {11'000, "first", 1'050})->expires_at(), 11'700);
}

TEST(Consent, TheLoserOfARaceIsJudgedAfresh) {
  const Moment now{10'001, "first", 51};
  MemoryStore store = store_with(State::approved);
  store.before_replace = [&] { EXPECT_EQ(use(store, now), std::nullopt); };
  EXPECT_EQ(use(store, now), ErrorCode::token_used);
  store = store_with(State::approved);
  store.before_replace = [&] { EXPECT_TRUE(answer(store, "abcdef", {Answer::deny}, now)); };
  EXPECT_EQ(use(store, now), ErrorCode::token_denied);
}

TEST(Consent, APrefixMustNameOneRequest) {
  const Moment now{10'001, "first", 51};
  MemoryStore store = store_with(State::approved);
  store.requests.push_back({.token = "abcdef99"});
  EXPECT_EQ(use(store, now), ErrorCode::token_unknown);
  EXPECT_EQ(find(store, "ABCDEF0", now)->token, "abcdef01");
}

}  // namespace
}  // namespace heed::consent

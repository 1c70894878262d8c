#include "server/requests/filing.hpp"

#include <algorithm>

#include "consent/rules.hpp"
#include "protocol/danger.hpp"
#include "secrets/secrets.hpp"

namespace heed::server {
namespace {

using data::Value;

std::string printable_lines(std::string_view text) {
  std::string shown;
  while (true) {
    const std::size_t end = text.find_first_of("\n\t");
    shown += text::printable(text.substr(0, end));
    if (end == std::string_view::npos) return shown;
    shown += text[end];
    text.remove_prefix(end + 1);
  }
}

void escape_strings(Value& value) {
  if (value.is_string()) value = printable_lines(value.text());
  for (Value& item : value.items()) escape_strings(item);
  for (data::Member& member : value.members()) escape_strings(member.value);
}

}  // namespace

bool Filed::is_approved_by(std::string_view user_id) const {
  return std::ranges::any_of(decisions,
                             [&](const Decision& one) { return one.approves && one.user_id == user_id; });
}

std::int64_t Filed::approvals() const { return std::ranges::count_if(decisions, &Decision::approves); }

std::string fit_to_show(std::string_view text) { return printable_lines(secrets::mask(text)); }

void make_fit_to_show(Value& document) {
  secrets::mask_strings(document);
  escape_strings(document);
}

void note_production(const Value& report, Filing& filing) {
  for (const Value& operation : report["operations"].items()) {
    const std::string environment = text::lowercase(operation["environment"].text());
    if (!operation["production"].is_true() && environment != "production") continue;
    filing.production = true;
    const Value& danger = operation["danger"].is_null() ? report["danger"] : operation["danger"];
    if (parse_level(danger["level"].text()) != Level::irreversible || !filing.name_to_type.empty()) continue;
    const std::string_view object = text::trim(operation["object"].text());
    filing.name_to_type = object.empty() ? "production" : text::printable(object);
  }
}

Result<Filed> after_decision(Filed filed, const Decision& decision) {
  using consent::Answer;
  if (auto open = consent::require_open(filed.request); !open) return fail(open.error());
  const bool adds_nothing =
      filed.request.state == consent::State::approved || filed.is_approved_by(decision.user_id);
  if (decision.approves && adds_nothing) return filed;
  filed.decisions.push_back(decision);
  ++filed.request.revision;
  if (decision.approves && filed.approvals() < filed.filing.reviewers_required) return filed;

  // Each of the reviewers has agreed to the declaration, if there is one.
  for (const Answer answer :
       decision.approves ? std::vector{Answer::confirm, Answer::agree} : std::vector{Answer::deny}) {
    auto next = consent::after_reply(
        std::move(filed.request), {answer, consent::Channel::server, decision.reason}, {.wall = decision.at});
    if (!next) return fail(next.error());
    filed.request = std::move(*next);
  }
  return filed;
}

Value to_value(const Filing& filing) {
  return Value::object({{"key_id", filing.key_id},
                        {"key_name", filing.key_name},
                        {"owner_id", filing.owner_id},
                        {"owner", filing.owner},
                        {"machine", filing.machine},
                        {"reviewers_required", filing.reviewers_required},
                        {"production", filing.production},
                        {"name_to_type", filing.name_to_type}});
}

Filing filing_from(const Value& value) {
  return {.key_id = value["key_id"].text(),
          .key_name = value["key_name"].text(),
          .owner_id = value["owner_id"].text(),
          .owner = value["owner"].text(),
          .machine = value["machine"].text(),
          .reviewers_required = value["reviewers_required"].integer().value_or(INT64_MAX),
          .production = value["production"].is_true(),
          .name_to_type = value["name_to_type"].text()};
}

Value to_value(const std::vector<Decision>& decisions) {
  Value list = Value::array();
  for (const Decision& decision : decisions) {
    list.push(Value::object({{"user_id", decision.user_id},
                             {"username", decision.username},
                             {"approves", decision.approves},
                             {"reason", decision.reason},
                             {"at", decision.at}}));
  }
  return list;
}

std::vector<Decision> decisions_from(const Value& value) {
  std::vector<Decision> decisions;
  for (const Value& item : value.items()) {
    decisions.push_back({item["user_id"].text(), item["username"].text(), item["approves"].is_true(),
                         item["reason"].text(), item["at"].integer().value_or(0)});
  }
  return decisions;
}

}  // namespace heed::server

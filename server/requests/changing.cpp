#include <algorithm>

#include "consent/rules.hpp"
#include "data/json.hpp"
#include "server/requests/handlers.hpp"
#include "server/requests/store.hpp"
#include "server/requests/webhook.hpp"
#include "server/service/crypto.hpp"

namespace heed::server {
namespace {

using data::Value;

constexpr std::int64_t longest_lifetime = std::int64_t{7} * 24 * 3600;
constexpr std::size_t longest_reason = 8000;

bool is_hex(const Value& value, std::size_t shortest, std::size_t longest) {
  const std::string& digits = value.text();
  return value.is_string() && digits.size() >= shortest && digits.size() <= longest &&
         digits.find_first_not_of("0123456789abcdef") == std::string::npos;
}

// The inbox and the server must read the same thing from it.
bool is_report(const Value& report) {
  const auto has = [](const Value& value, Value::Type type, std::initializer_list<const char*> keys) {
    return std::ranges::all_of(
        keys, [&](const char* key) { return value[key].is_null() || value[key].type() == type; });
  };
  const auto is_operation = [&](const Value& operation) {
    return operation.is_object() && has(operation, Value::Type::object, {"danger"}) &&
           has(operation, Value::Type::boolean, {"production"}) &&
           has(operation, Value::Type::array, {"sample"}) &&
           has(operation, Value::Type::string, {"operation", "environment", "object", "consequence"});
  };
  return report["command"].is_string() && !report["command"].text().empty() &&
         has(report, Value::Type::string, {"question", "declaration"}) &&
         has(report, Value::Type::object, {"danger"}) && has(report, Value::Type::array, {"operations"}) &&
         std::ranges::all_of(report["operations"].items(), is_operation);
}

Result<Filed> new_filing(const Call& call, const Value& report) {
  const Value& body = call.body;
  const auto invalid = [](const char* message) { return fail(ErrorCode::usage, message); };
  const auto reviewers = count_within(body["reviewers_required"], 1, 10, 1);
  const auto pending = count_within(body["pending_seconds"], 1, longest_lifetime, 900);
  const auto approved = count_within(body["approved_seconds"], 1, longest_lifetime, 900);
  if (!body["id"].is_null() && !is_hex(body["id"], 32, 32)) return invalid("id must be 32 hex digits");
  if (!is_hex(body["fingerprint"], 16, 128)) return invalid("fingerprint must be 16 to 128 hex digits");
  if (!is_report(report)) return invalid("report must be a report of heed's, with its command");
  if (!reviewers) return invalid("reviewers_required must be from 1 to 10");
  if (!pending || !approved) return invalid("pending_seconds and approved_seconds must be from 1 to 604800");

  const auto line = [&](const char* key) {
    return text::printable(fit_to_show(text::shorten(body[key].text(), 1000)));
  };
  const Caller& caller = call.caller;
  Filed filed{.request = {.token = body["id"].is_null() ? random_hex(16) : body["id"].text(),
                          .fingerprint = body["fingerprint"].text(),
                          .requester = {line("host"), line("conversation")},
                          .workspace = line("workspace"),
                          .directory = line("directory"),
                          .command = report["command"].text(),
                          .question = report["question"].text(),
                          .declaration = report["declaration"].text(),
                          .created_at = call.now,
                          .since = {.wall = call.now},
                          .pending_seconds = *pending,
                          .approved_seconds = *approved},
              .report_json = data::to_json(report),
              .filing = {caller.key_id, caller.key_name, caller.user_id, caller.username, line("machine"),
                         *reviewers}};
  note_production(report, filed.filing);
  return filed;
}

Response filed_again(Call& call, const Filed& again) {
  call.id = again.request.token;
  const auto stored = named_request(call);
  if (!stored || stored->request.fingerprint != again.request.fingerprint ||
      stored->filing.reviewers_required != again.filing.reviewers_required) {
    return refusal(409, "conflict", "another request has that id");
  }
  return json_response(request_view(call, *stored));
}

std::optional<Response> check_approver(const Call& call, const Filed& filed) {
  if (call.caller.user_id == filed.filing.owner_id)
    return refusal(403, "own_request", "your own agent asked for this", "Someone else must approve it.");
  const std::string& name = filed.filing.name_to_type;
  if (!name.empty() && text::trim(call.body["typed_name"].text()) != name)
    return refusal(422, "name_required",
                   "this cannot be undone in production: type the object's name to approve");
  if (!filed.request.declaration.empty() && !call.body["agree_declaration"].is_true())
    return refusal(409, "declaration_required", "this request carries a declaration that you must agree to");
  return std::nullopt;
}

}  // namespace

Response file_request(Call& call) {
  Value report = call.body["report"];
  make_fit_to_show(report);
  const auto filed = new_filing(call, report);
  if (!filed) return bad_input(filed.error().message);
  if (!RequestStore(call.sql).file(*filed, report)) return filed_again(call, *filed);
  queue_announcement(call.service, call.sql, *filed);
  call.event = Event::filed;
  return json_response(request_view(call, *filed), 201);
}

Response decide_request(Call& call) {
  const std::string& verdict = call.body["decision"].text();
  const std::string_view reason = text::trim(call.body["reason"].text());
  if (verdict != "approve" && verdict != "deny") return bad_input("decision must be approve or deny");
  if (reason.size() > longest_reason) return bad_input("the reason is too long");
  const Decision decision{call.caller.user_id, call.caller.username, verdict == "approve",
                          fit_to_show(reason), call.now};

  RequestStore store(call.sql);
  store.lock(call.id);
  const auto filed = named_request(call);
  const auto next = filed.and_then([&](const Filed& found) { return after_decision(found, decision); });
  if (!next) return consent_refusal(next.error());
  if (auto refused = decision.approves ? check_approver(call, *filed) : std::nullopt) return *refused;
  if (next->request.revision != filed->request.revision) store.record_decision(*next);
  if (next->request.state != filed->request.state)
    call.event = decision.approves ? Event::approved : Event::denied;
  return json_response(request_view(call, *next));
}

Response spend_request(Call& call) {
  if (!is_hex(call.body["nonce"], 16, 128)) return bad_input("nonce must be 16 to 128 hex digits");
  const consent::Claim claim{call.body["fingerprint"].text(), call.body["agree_declaration"].is_true()};
  RequestStore store(call.sql);
  store.lock(call.id);
  auto filed = named_request(call);
  if (!filed) return consent_refusal(filed.error());
  auto spent = consent::spend(store, call.id, claim, {.wall = call.now});
  if (!spent) return consent_refusal(spent.error());
  filed->request = std::move(*spent);
  call.event = Event::spent;
  return json_response(request_view(call, *filed, call.body["nonce"].text()));
}

}  // namespace heed::server

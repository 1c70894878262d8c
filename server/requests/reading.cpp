#include <fmt/core.h>

#include "consent/signed_approval.hpp"
#include "protocol/codes.hpp"
#include "server/requests/handlers.hpp"
#include "server/requests/search.hpp"
#include "server/requests/store.hpp"

namespace heed::server {
namespace {

using consent::State;
using data::Value;

Value approval_view(const Service& service, const Filed& filed, const std::string& nonce) {
  const consent::Request& request = filed.request;
  if (request.state != (nonce.empty() ? State::approved : State::used)) return {};
  const auto approval =
      consent::sign({request.token, request.fingerprint, request.since.wall + request.approved_seconds,
                     filed.approvals(), nonce},
                    service.key.seed);
  return approval ? to_value(*approval) : Value();
}

Value decisions_view(const Filed& filed) {
  Value list = Value::array();
  for (const Decision& decision : filed.decisions) {
    list.push(Value::object({{"username", decision.username},
                             {"decision", decision.approves ? "approve" : "deny"},
                             {"reason", decision.reason},
                             {"at", timestamp(decision.at)}}));
  }
  return list;
}

bool can_approve(const Caller& caller, const Filed& filed) {
  return filed.request.state == State::pending && caller.is_person() &&
         caller.user_id != filed.filing.owner_id && !filed.is_approved_by(caller.user_id);
}

Listing matching_words(const Dialect& dialect, std::string_view typed) {
  if (text::trim(typed).empty()) return {"SELECT * FROM requests WHERE TRUE"};
  const std::string query = search_query(dialect, typed);
  if (query.empty()) return {"SELECT * FROM requests WHERE FALSE"};
  return {
      fmt::format(
          "SELECT r.* FROM request_search s CROSS JOIN requests r WHERE r.seq = s.rowid AND s.words {} $1",
          dialect.search_match),
      {query},
      "s.rowid"};
}

}  // namespace

Result<Filed> named_request(Call& call) {
  auto filed = RequestStore(call.sql).load(call.id, call.now);
  if (filed && call.caller.is_agent() && filed->filing.key_id != call.caller.key_id) return no_such_request();
  return filed;
}

Value request_view(const Call& call, const Filed& filed, const std::string& nonce) {
  const consent::Request& request = filed.request;
  const Filing& filing = filed.filing;
  Value view = Value::object({{"id", request.token},
                              {"url", call.service.origin + "/requests/" + request.token},
                              {"state", name_of(request.state)},
                              {"revision", request.revision},
                              {"fingerprint", request.fingerprint},
                              {"command", request.command},
                              {"question", request.question},
                              {"declaration", request.declaration},
                              {"production", filing.production},
                              {"name_to_type", filing.name_to_type},
                              {"workspace", request.workspace},
                              {"directory", request.directory},
                              {"reviewers_required", filing.reviewers_required},
                              {"can_approve", can_approve(call.caller, filed)},
                              {"reason", request.reason},
                              {"created_at", timestamp(request.created_at)},
                              {"expires_at", timestamp(request.expires_at())}});
  view.set("requester", Value::object({{"username", filing.owner},
                                       {"key_id", filing.key_id},
                                       {"key_name", filing.key_name},
                                       {"host", request.requester.host},
                                       {"conversation", request.requester.conversation},
                                       {"machine", filing.machine}}));
  view.set("decisions", decisions_view(filed));
  view.set("approval", approval_view(call.service, filed, nonce));
  // A real is written out as it is spelled, which spares a page of reports being parsed and written again.
  view.set("report", Value::real(filed.report_json));
  return view;
}

Response consent_refusal(const Error& error) {
  const int status = error.code == ErrorCode::token_unknown ? 404
                     : error.code == ErrorCode::internal    ? 500
                                                            : 409;
  // The local hints for these name `heed approve`, which cannot answer for the server.
  const bool is_undecided = error.code == ErrorCode::confirmation_required;
  return refusal(status, name_of(error.code), error.message,
                 is_undecided ? "A reviewer must approve it in the inbox." : error.hint);
}

Response list_requests(Call& call) {
  Listing listing = matching_words(call.sql.dialect(), call.query["q"].text());
  const std::string& state = call.query["state"].text();
  if (state == "decided") {
    listing.select += " AND state <> 'pending'";
  } else if (text::is_one_of(state, "pending approved used denied expired")) {
    listing.select += " AND state = " + listing.bind(state);
  } else if (!state.empty()) {
    return bad_input("state must be pending, approved, used, denied, expired or decided");
  }
  if (call.caller.is_agent()) listing.select += " AND key_id = " + listing.bind(call.caller.key_id);
  return page_of(call, std::move(listing), [&](const Value& row) {
    const auto filed = filed_from(row);
    if (!filed) call.sql.abandon(filed.error());
    return filed ? request_view(call, *filed) : Value();
  });
}

Response read_request(Call& call) {
  const auto filed = named_request(call);
  if (!filed) return consent_refusal(filed.error());
  Response answer = json_response(request_view(call, *filed));
  if (filed->request.state != State::pending) return answer;
  return waiting_for(call, call.id, std::move(answer));
}

Response watch_changes(Call& call) {
  const Summary summary = RequestStore(call.sql).summary();
  Response answer = json_response(Value::object({{"cursor", summary.cursor}, {"pending", summary.pending}}));
  if (call.query["after"].text() != summary.cursor) return answer;
  return waiting_for(call, any_request, std::move(answer));
}

}  // namespace heed::server

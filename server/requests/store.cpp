#include "server/requests/store.hpp"

#include <fmt/core.h>

#include "consent/rules.hpp"
#include "data/json.hpp"
#include "server/requests/search.hpp"

namespace heed::server {
namespace {

using data::Value;

constexpr std::string_view open_states = "state IN ('pending', 'approved')";

Value open_until(const consent::Request& request) {
  return request.is_open() ? Value(request.expires_at()) : Value();
}

Result<consent::Request> request_in(const Value& row) {
  return data::parse_json(row["record"].text()).and_then(consent::request_from);
}

}  // namespace

Result<Filed> filed_from(const Value& row) {
  auto request = request_in(row);
  const auto filing = data::parse_json(row["filing"].text());
  const auto decisions = data::parse_json(row["decisions"].text());
  if (!request || !filing || !decisions) return fail(ErrorCode::internal, "a stored request is damaged");
  return Filed{std::move(*request), row["report"].text(), filing_from(*filing), decisions_from(*decisions)};
}

Value RequestStore::insert(const Filed& filed) {
  const consent::Request& request = filed.request;
  return sql_.row(
      "INSERT INTO requests (id, key_id, state, revision, open_until, record, filing, decisions, report)"
      " VALUES ($1, $2, $3, $4, $5, $6, $7, '[]', $8) ON CONFLICT DO NOTHING RETURNING seq",
      {request.token, filed.filing.key_id, name_of(request.state), request.revision, open_until(request),
       data::to_json(to_value(request)), data::to_json(to_value(filed.filing)), filed.report_json})["seq"];
}

bool RequestStore::file(const Filed& filed, const Value& report) {
  const std::string words = words_of(filed, report);
  sql_.begin();
  const Value seq = insert(filed);
  if (seq.is_null()) return false;
  sql_.run("INSERT INTO request_search (rowid, words) VALUES ($1, $2)", {seq, words});
  sql_.announce(filed.request.token);
  return true;
}

Result<Filed> RequestStore::load(const std::string& id, std::int64_t now) {
  const auto read = [&]() -> Result<Filed> {
    const Value row = sql_.row("SELECT * FROM requests WHERE id = $1", {id});
    if (row.is_null()) return no_such_request();
    return filed_from(row);
  };
  auto filed = read();
  if (!filed || !filed->request.is_open() || now < filed->request.expires_at()) return filed;
  return consent::find(*this, id, {.wall = now}).and_then([&](const consent::Request&) { return read(); });
}

// A write takes the same lock in both databases, and SQLite has no FOR UPDATE.
void RequestStore::lock(const std::string& id) {
  sql_.begin();
  sql_.run("UPDATE requests SET revision = revision WHERE id = $1", {id});
}

void RequestStore::record_decision(const Filed& filed) {
  if (!replace(filed.request).value_or(false))
    return sql_.abandon({ErrorCode::internal, "a locked request changed"});
  const Value seq = sql_.row("UPDATE requests SET decisions = $1 WHERE id = $2 RETURNING seq",
                             {data::to_json(to_value(filed.decisions)), filed.request.token})["seq"];
  sql_.run("UPDATE request_search SET words = words || $1 WHERE rowid = $2",
           {" " + words_of(filed.decisions.back()), seq});
}

void RequestStore::expire_overdue(std::int64_t now) {
  for (const Value& row :
       sql_.rows("SELECT id FROM requests WHERE open_until <= $1 ORDER BY open_until LIMIT 1000", {now})) {
    const auto settled = consent::find(*this, row["id"].text(), {.wall = now});
    if (!settled) return sql_.abandon(settled.error());
  }
}

// Any change raises a revision, moves a request in or out of the open ones, or adds a newer one.
Summary RequestStore::summary() {
  const Value totals = sql_.row(fmt::format(
      "SELECT count(*) FILTER (WHERE state = 'pending') AS pending, CAST(sum(seq) AS BIGINT) AS members,"
      " CAST(sum(revision) AS BIGINT) AS revisions, (SELECT max(seq) FROM requests) AS newest"
      " FROM requests WHERE {}",
      open_states));
  return {number(totals["pending"]), fmt::format("{}-{}-{}", number(totals["newest"]),
                                                 number(totals["members"]), number(totals["revisions"]))};
}

Result<> RequestStore::add(const consent::Request& request) {
  if (!insert({request, data::to_json(request.report)}).is_null()) return {};
  return fail(ErrorCode::internal, "the request could not be stored");
}

Result<bool> RequestStore::replace(const consent::Request& next) {
  const bool replaced = sql_.any(
      "UPDATE requests SET state = $1, revision = $2, open_until = $3, record = $4"
      " WHERE id = $5 AND revision = $6 RETURNING seq",
      {name_of(next.state), next.revision, open_until(next), data::to_json(to_value(next)), next.token,
       next.revision - 1});
  if (replaced) sql_.announce(next.token);
  return sql_.status().map([&] { return replaced; });
}

Result<std::vector<consent::Request>> RequestStore::with_prefix(std::string_view prefix) {
  return records("id = $1", {prefix});
}

Result<std::vector<consent::Request>> RequestStore::open_requests(std::string_view conversation) {
  auto open = records(std::string(open_states) + " ORDER BY seq", {});
  if (open && !conversation.empty())
    std::erase_if(*open, [&](const auto& request) { return request.requester.conversation != conversation; });
  return open;
}

Result<std::vector<consent::Request>> RequestStore::records(const std::string& condition,
                                                            const Parameters& parameters) {
  std::vector<consent::Request> found;
  for (const Value& row : sql_.rows("SELECT record FROM requests WHERE " + condition, parameters)) {
    auto request = request_in(row);
    if (!request) return fail(request.error());
    found.push_back(std::move(*request));
  }
  return sql_.status().map([&] { return std::move(found); });
}

}  // namespace heed::server

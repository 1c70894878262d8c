#include "server/requests/webhook.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "data/json.hpp"
#include "protocol/codes.hpp"
#include "protocol/question.hpp"
#include "server/http/network.hpp"
#include "server/service/crypto.hpp"

namespace heed::server {
namespace {

using data::Value;

// With the pause doubling from one second up to the longest, they span about an hour.
constexpr std::int64_t most_attempts = 20;
constexpr std::int64_t longest_pause = 300;
// Longer than a delivery can take. If the instance dies, another takes over after this.
constexpr std::int64_t claim_seconds = 30;
// Escaped, it still fits the 3,000 characters of a Slack section.
constexpr std::size_t longest_quotation = 550;

// Slack reads <…> as a link or a mention, even in plain text.
std::string slack_text(std::string_view words) {
  std::string escaped = text::replace_all(text::shorten(words, longest_quotation), "&", "&amp;");
  return text::replace_all(text::replace_all(escaped, "<", "&lt;"), ">", "&gt;");
}

Value plain_section(const std::string& words) {
  const Value content = Value::object({{"type", "plain_text"}, {"text", words}, {"emoji", false}});
  return Value::object({{"type", "section"}, {"text", content}});
}

Value announcement(const Service& service, const Filed& filed) {
  const consent::Request& request = filed.request;
  const Filing& filing = filed.filing;
  const std::string url = service.origin + "/requests/" + request.token;
  const std::string headline = fmt::format(
      "{}Request {} needs approval", filing.production ? "PRODUCTION: " : "", short_token(request.token));
  Strings quoted{
      "Command: " + slack_text(request.command),
      "Asked by: " +
          slack_text(filing.owner.empty() ? filing.key_name : filing.owner + " (" + filing.key_name + ")")};
  if (!request.question.empty()) quoted.insert(quoted.begin(), slack_text(request.question));

  Value blocks = Value::array({plain_section(headline)});
  for (const std::string& words : quoted) blocks.push(plain_section(words));
  const Value link = Value::object({{"type", "mrkdwn"}, {"text", "<" + url + "|Review it in the inbox>"}});
  blocks.push(Value::object({{"type", "section"}, {"text", link}}));
  // Receivers that know no blocks read `text` as Markdown. A fence that nothing inside can close keeps it
  // text.
  const std::string fenced = text::replace_all(text::join(quoted, "\n"), "`", "ˋ");
  return Value::object({{"text", fmt::format("{}: {}\n```\n{}\n```", headline, url, fenced)},
                        {"mrkdwn", false},
                        {"unfurl_links", false},
                        {"unfurl_media", false},
                        {"blocks", blocks},
                        {"event", "request.created"},
                        {"request", Value::object({{"id", request.token},
                                                   {"url", url},
                                                   {"production", filing.production},
                                                   {"expires_at", timestamp(request.expires_at())}})}});
}

Result<> send_announcement(const Options& options, const std::string& id, const std::string& body) {
  const std::string sent_at = std::to_string(os::now_seconds());
  const std::string signature =
      hmac_sha256_hex(options.webhook_secret, fmt::format("v1:{}:{}", sent_at, body));
  const auto status = http_post(*options.webhook,
                                {{"Content-Type", "application/json"},
                                 {"User-Agent", "heed-server"},
                                 {"X-Heed-Delivery", id},
                                 {"X-Heed-Timestamp", sent_at},
                                 {"X-Heed-Signature", "v1=" + signature}},
                                body);
  if (!status) return fail(status.error());
  if (*status / 100 != 2) return fail(ErrorCode::internal, fmt::format("it answered {}", *status));
  return {};
}

// False if it failed, or the database did.
bool deliver(Service& service, Sql& sql, const std::string& id) {
  const std::int64_t now = os::now_seconds();
  const Value claimed = sql.row(
      "UPDATE deliveries SET due_at = $1, attempts = attempts + 1 WHERE request_id = $2 AND due_at <= $3"
      " RETURNING body, attempts",
      {now + claim_seconds, id, now});
  if (claimed.is_null()) return sql.status().has_value();
  const std::int64_t attempts = std::min(number(claimed["attempts"]), most_attempts);
  const auto sent = send_announcement(service.options, id, claimed["body"].text());
  service.metrics.count(sent ? Event::webhook_delivered : Event::webhook_failed);
  if (!sent) {
    log_line(fmt::format("the webhook for request {} failed, attempt {} of {}: {}", short_token(id), attempts,
                         most_attempts, sent.error().message));
  }
  if (sent || attempts == most_attempts) {
    sql.run("DELETE FROM deliveries WHERE request_id = $1", {id});
  } else {
    const std::int64_t pause = std::min(std::int64_t{1} << (attempts - 1), longest_pause);
    sql.run("UPDATE deliveries SET due_at = $1 WHERE request_id = $2", {os::now_seconds() + pause, id});
  }
  return sent.has_value();
}

}  // namespace

void queue_announcement(const Service& service, Sql& sql, const Filed& filed) {
  if (!service.options.webhook) return;
  sql.run("INSERT INTO deliveries (request_id, body, due_at) VALUES ($1, $2, $3)",
          {filed.request.token, data::to_json(announcement(service, filed)), filed.request.created_at});
}

// A failure ends the round, which spares a receiver that is struggling.
void deliver_announcements(Service& service, Sql& sql) {
  const Rows due = sql.rows("SELECT request_id FROM deliveries WHERE due_at <= $1 ORDER BY due_at LIMIT 50",
                            {os::now_seconds()});
  for (const Value& row : due) {
    if (!deliver(service, sql, row["request_id"].text())) return;
  }
}

}  // namespace heed::server

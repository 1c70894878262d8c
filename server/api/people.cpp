#include "server/api/people.hpp"

#include <algorithm>

#include "protocol/codes.hpp"
#include "server/api/credentials.hpp"
#include "server/service/crypto.hpp"

namespace heed::server {
namespace {

using data::Value;

constexpr std::int64_t invitation_seconds = std::int64_t{7} * 24 * 3600;
// In `created_by`, for the links that the server prints.
constexpr std::string_view first_start = "first start";
constexpr std::string_view command_line = "command line";

Value user_view(const Value& user) {
  return Value::object({{"id", user["id"]},
                        {"username", user["username"]},
                        {"role", user["role"]},
                        {"disabled", number(user["disabled"]) != 0},
                        {"created_at", timestamp(number(user["created_at"]))}});
}

Value invitation_view(const Value& invitation) {
  return Value::object({{"id", invitation["id"]},
                        {"role", invitation["role"]},
                        {"note", invitation["note"]},
                        {"created_at", timestamp(number(invitation["created_at"]))},
                        {"expires_at", timestamp(number(invitation["expires_at"]))}});
}

Value session_view(const Value& user, const std::string& session) {
  return Value::object({{"user", user_view(user)}, {"csrf_token", csrf_token(session)}});
}

Response signed_in(Call& call, const Value& user, int status) {
  const std::string session = open_session(call, user["id"].text());
  Response response = json_response(session_view(user, session), status);
  response.headers.emplace_back("Set-Cookie", session_cookie(call.service, session));
  return response;
}

Value own_account(Call& call) {
  return call.sql.row("SELECT * FROM users WHERE id = $1", {call.caller.user_id});
}

tl::expected<std::string, Response> hash_of_new_password(const Value& password) {
  const auto characters = std::ranges::count_if(password.text(), [](char c) { return (c & 0xC0) != 0x80; });
  if (characters < 12 || characters > 1024)
    return tl::unexpected(bad_input("a password must have from 12 to 1,024 characters"));
  return hash_password(password.text()).map_error([](const Error& error) {
    return refusal(503, "unavailable", error.message);
  });
}

// The token follows a #, so that it reaches no log and no Referer.
Value new_invitation(Service& service, Sql& sql, std::string_view role, std::string_view note,
                     std::string_view creator) {
  const std::string token = random_hex(32);
  const std::int64_t now = os::now_seconds();
  Value invitation = invitation_view(
      sql.row("INSERT INTO invitations (id, digest, role, note, created_by, created_at, expires_at)"
              " VALUES ($1, $2, $3, $4, $5, $6, $7) RETURNING *",
              {random_hex(8), digest_of(token), role, note, creator, now, now + invitation_seconds}));
  invitation.set("url", service.origin + (creator == first_start ? "/setup#" : "/invite#") + token);
  return invitation;
}

// Every start prints its own link until one is used. Of those, one wins.
bool wins_first_set_up(Sql& sql) {
  if (!sql.any("INSERT INTO settings VALUES ('set_up', 'yes') ON CONFLICT DO NOTHING RETURNING name"))
    return false;
  sql.run("DELETE FROM invitations WHERE created_by = $1", {first_start});
  return true;
}

Response dead_link() {
  return refusal(401, "unauthenticated", "this link is unknown, used or expired",
                 "Ask an administrator for a new one.");
}

}  // namespace

std::string username_from(const Value& value) {
  const std::string_view name = text::trim(value.text());
  // ASCII alone, so that nobody can take a name that only looks like another's.
  const auto is_allowed = [](char c) { return text::is_name_char(c) || text::contains(".-@+", c); };
  return name.size() <= 100 && std::ranges::all_of(name, is_allowed) ? text::lowercase(name) : "";
}

Response sign_in(Call& call) {
  const std::string username = username_from(call.body["username"]);
  if (auto refused = over_limit(call.service.sign_ins, "username " + username)) return *refused;
  const Value user = call.sql.row("SELECT * FROM users WHERE username = $1 AND disabled = 0", {username});
  if (!is_password(call.body["password"].text(), user["password_hash"].text()))
    return refusal(401, "unauthenticated", "the username or password is wrong");
  return signed_in(call, user, 200);
}

Response show_session(Call& call) {
  return json_response(session_view(own_account(call), call.caller.session));
}

Response sign_out(Call& call) {
  call.sql.run("DELETE FROM sessions WHERE digest = $1", {digest_of(call.caller.session)});
  return {204, {{"Set-Cookie", session_cookie(call.service, "")}}};
}

Response change_password(Call& call) {
  if (!is_password(call.body["current_password"].text(), own_account(call)["password_hash"].text()))
    return refusal(403, "forbidden", "the current password is wrong");
  const auto hash = hash_of_new_password(call.body["password"]);
  if (!hash) return hash.error();
  call.sql.begin();
  call.sql.run("UPDATE users SET password_hash = $1 WHERE id = $2", {*hash, call.caller.user_id});
  call.sql.run("DELETE FROM sessions WHERE user_id = $1 AND digest <> $2",
               {call.caller.user_id, digest_of(call.caller.session)});
  return no_content();
}

Response accept_invitation(Call& call) {
  const Value invitation = call.sql.row("SELECT * FROM invitations WHERE digest = $1 AND expires_at > $2",
                                        {digest_of(call.body["token"].text()), call.now});
  if (invitation.is_null()) return dead_link();
  const std::string username = username_from(call.body["username"]);
  if (username.empty()) return bad_input("a username has up to 100 ASCII letters, digits and . _ - @ +");
  const auto hash = hash_of_new_password(call.body["password"]);
  if (!hash) return hash.error();

  call.sql.begin();
  const bool is_claimed =
      invitation["created_by"].text() == first_start
          ? wins_first_set_up(call.sql)
          : call.sql.any("DELETE FROM invitations WHERE id = $1 RETURNING id", {invitation["id"]});
  if (!is_claimed) return dead_link();
  const Value user = call.sql.row(
      "INSERT INTO users (id, username, password_hash, role, created_at) VALUES ($1, $2, $3, $4, $5)"
      " ON CONFLICT DO NOTHING RETURNING *",
      {random_hex(8), username, *hash, invitation["role"], call.now});
  if (user.is_null()) return refusal(409, "conflict", "that username is taken", "Choose another.");
  return signed_in(call, user, 201);
}

Response list_invitations(Call& call) {
  return page_of(call, {"SELECT * FROM invitations WHERE expires_at > $1", {call.now}}, invitation_view);
}

Response invite(Call& call) {
  const std::string role = call.body["role"].is_null() ? "reviewer" : call.body["role"].text();
  if (role != "reviewer" && role != "admin") return bad_input("role must be reviewer or admin");
  return json_response(
      new_invitation(call.service, call.sql, role, label_from(call.body["note"]), call.caller.user_id), 201);
}

Response withdraw_invitation(Call& call) {
  return call.sql.any("DELETE FROM invitations WHERE id = $1 RETURNING id", {call.id})
             ? no_content()
             : not_found("there is no such invitation");
}

Response list_users(Call& call) { return page_of(call, {"SELECT * FROM users WHERE TRUE"}, user_view); }

Response disable_user(Call& call) {
  if (call.id == call.caller.user_id) return refusal(409, "conflict", "you cannot disable yourself");
  call.sql.begin();
  if (!call.sql.any("UPDATE users SET disabled = 1 WHERE id = $1 RETURNING id", {call.id}))
    return not_found("there is no such person");
  call.sql.run("DELETE FROM sessions WHERE user_id = $1", {call.id});
  call.sql.run("DELETE FROM invitations WHERE created_by = $1", {call.id});
  call.sql.run("UPDATE agent_keys SET revoked = 1 WHERE owner_id = $1", {call.id});
  return no_content();
}

Result<std::string> administrators_link(Service& service, Sql& sql) {
  const bool is_set_up = sql.any("SELECT name FROM settings WHERE name = 'set_up'");
  std::string link;
  if (!is_set_up || service.options.invite_admin) {
    link = new_invitation(service, sql, "admin", "Printed by heed-server",
                          is_set_up ? command_line : first_start)["url"]
               .text();
  }
  return sql.finish().map([&] { return link; });
}

}  // namespace heed::server

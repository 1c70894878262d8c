#pragma once

#include <string>

#include "server/api/call.hpp"

// Reviewers and administrators: joining, signing in, and leaving.
namespace heed::server {

Response sign_in(Call& call);
Response show_session(Call& call);
Response sign_out(Call& call);
Response change_password(Call& call);

Response accept_invitation(Call& call);
Response list_invitations(Call& call);
Response invite(Call& call);
Response withdraw_invitation(Call& call);

Response list_users(Call& call);
Response disable_user(Call& call);

// A new one-time link, while there is no administrator or when the operator asks for one. Otherwise empty.
Result<std::string> administrators_link(Service& service, Sql& sql);

// As it is stored. Empty if it cannot be anyone's name.
std::string username_from(const data::Value& value);

}  // namespace heed::server

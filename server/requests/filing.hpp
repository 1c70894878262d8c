#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.hpp"
#include "consent/request.hpp"
#include "data/value.hpp"

// A request as the server keeps it, and what a team adds to the rules of consent. Nothing here does I/O.
namespace heed::server {

// Settled when the request is filed.
struct Filing {
  std::string key_id;
  std::string key_name;
  // The key's owner, who is the requester.
  std::string owner_id;
  std::string owner;
  std::string machine;
  std::int64_t reviewers_required = 1;
  bool production = false;
  std::string name_to_type;
};

struct Decision {
  std::string user_id;
  std::string username;
  bool approves = false;
  std::string reason;
  std::int64_t at = 0;
};

struct Filed {
  // Without its report, which never changes and is kept as text.
  consent::Request request;
  std::string report_json;
  Filing filing;
  std::vector<Decision> decisions;

  bool is_approved_by(std::string_view user_id) const;
  std::int64_t approvals() const;
};

// Masked, and with what could mislead a reader escaped. Newlines and tabs stay.
std::string fit_to_show(std::string_view text);
void make_fit_to_show(data::Value& document);

// Fills in `production` and `name_to_type`.
void note_production(const data::Value& report, Filing& filing);

// The request as a reviewer's decision leaves it, not yet stored. Fails as `consent::after_reply` does.
Result<Filed> after_decision(Filed filed, const Decision& decision);

data::Value to_value(const Filing& filing);
Filing filing_from(const data::Value& value);
data::Value to_value(const std::vector<Decision>& decisions);
std::vector<Decision> decisions_from(const data::Value& value);

}  // namespace heed::server

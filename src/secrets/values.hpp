#pragma once

#include <string_view>

#include "secrets/names.hpp"
#include "secrets/view.hpp"

// Secrets that are known by where they stand.
namespace heed::secrets {

// The value given to a name, in an assignment, a document, a header or a flag.
Finding find_named_value(const View& view, const Name& name);

// Each of these starts at `at`, just after its marker: "://", "Bearer ", and a space with a dash.
Finding find_url_password(const View& view, std::size_t at);
Finding find_bearer_token(const View& view, std::size_t at);
Finding find_password_flag(const View& view, std::size_t at);

// Long, and with both letters and digits, but no commit hash or UUID.
bool looks_random(std::string_view value);

}  // namespace heed::secrets

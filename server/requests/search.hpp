#pragma once

#include <string>
#include <string_view>

#include "server/requests/filing.hpp"
#include "server/sql/database.hpp"

// Text is cut into words here, so that both databases find the same and neither sees anyone's search syntax.
namespace heed::server {

// What to index, separated by spaces.
std::string words_of(const Filed& filed, const data::Value& report);
std::string words_of(const Decision& decision);

// The full-text query for what someone typed. Empty if it holds no word.
std::string search_query(const Dialect& dialect, std::string_view typed);

}  // namespace heed::server

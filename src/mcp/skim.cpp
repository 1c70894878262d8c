#include "mcp/skim.hpp"

#include <string>

#include "secrets/names.hpp"
#include "secrets/secrets.hpp"

namespace heed::mcp {
namespace {

// Takes a string's text, and its closing quote, from the start of `rest`. False at `\u`, or without an end.
bool take_string(std::string_view& rest, std::string& text) {
  constexpr std::string_view escapes = "nt\"\\/rbf";
  constexpr std::string_view meanings = "\n\t\"\\/\r\b\f";
  text.clear();
  for (std::size_t at = 0, quote = rest.find('"'); quote != std::string_view::npos;) {
    const std::size_t escape = std::min(rest.substr(0, quote).find('\\', at), quote);
    text.append(rest.substr(at, escape - at));
    if (escape == quote) {
      rest.remove_prefix(quote + 1);
      return true;
    }
    const std::size_t kind = escapes.find(rest[escape + 1]);
    if (kind == std::string_view::npos) return false;
    text += meanings[kind];
    at = escape + 2;
    if (at > quote) quote = rest.find('"', at);
  }
  return false;
}

}  // namespace

bool is_plain_answer(std::string_view line, std::string_view own_prefix) {
  std::string text;
  text.reserve(line.size());
  // A result usually holds its text twice, the second time as `structuredContent`.
  std::string_view longest;
  while (true) {
    const std::size_t start = line.find_first_not_of("{}[],: \t\r0123456789+-.Etruefalsn");
    if (start == std::string_view::npos) return true;
    if (line[start] != '"') return false;
    line.remove_prefix(start + 1);
    if (!longest.empty() && line.starts_with(longest)) {
      line.remove_prefix(longest.size());
      continue;
    }
    const std::string_view before = line;
    if (!take_string(line, text) || text == "method" || text.starts_with(own_prefix)) return false;
    if (secrets::suspicion_of(text) || !secrets::is_clean_output(text)) return false;
    if (before.size() - line.size() > longest.size()) longest = before.substr(0, before.size() - line.size());
  }
}

}  // namespace heed::mcp

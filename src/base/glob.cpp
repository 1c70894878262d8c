#include "base/glob.hpp"

#include <fnmatch.h>

#include <span>

#include "base/text.hpp"

namespace heed::glob {
namespace {

using Components = std::span<const std::string_view>;

// Only the latest `**` is ever retried, so the work is at most the product of the two lengths.
bool matches_components(Components pattern, Components path) {
  std::size_t at = 0;
  std::size_t retry_pattern = 0;
  std::size_t retry_path = 0;
  for (std::size_t next = 0; next < path.size();) {
    if (at < pattern.size() && pattern[at] == "**") {
      retry_pattern = ++at;
      retry_path = next;
    } else if (at < pattern.size() && matches(pattern[at], path[next])) {
      ++at;
      ++next;
    } else if (retry_pattern != 0) {
      at = retry_pattern;
      next = ++retry_path;
    } else {
      return false;
    }
  }
  while (at < pattern.size() && pattern[at] == "**") ++at;
  return at == pattern.size();
}

}  // namespace

bool matches(std::string_view pattern, std::string_view text) {
  // Most patterns are a name or an extension, and these run once per file.
  const std::size_t special = pattern.find_last_of("*?[\\");
  if (special == std::string_view::npos) return pattern == text;
  if (special == 0 && pattern[0] == '*') return text.ends_with(pattern.substr(1));
  return fnmatch(std::string(pattern).c_str(), std::string(text).c_str(), 0) == 0;
}

bool matches_ignoring_case(std::string_view pattern, std::string_view text) {
  return fnmatch(std::string(pattern).c_str(), std::string(text).c_str(), FNM_CASEFOLD) == 0;
}

bool matches_path(std::string_view pattern, std::string_view path) {
  return matches_components(text::split(pattern, "/"), text::split(path, "/"));
}

bool has_wildcard(std::string_view pattern) {
  const std::size_t last_close = pattern.rfind(']');
  for (std::size_t i = 0; i < pattern.size(); ++i) {
    const char c = pattern[i];
    if (c == '*' || c == '?' || (c == '[' && last_close != std::string_view::npos && last_close > i))
      return true;
    if (c == '\\') ++i;
  }
  return false;
}

std::string escape(std::string_view text) {
  std::string result;
  for (const char c : text) {
    if (text::contains("*?[]\\", c)) result += '\\';
    result += c;
  }
  return result;
}

std::string unescape(std::string_view pattern) {
  std::string result;
  for (std::size_t i = 0; i < pattern.size(); ++i) {
    if (pattern[i] == '\\' && i + 1 < pattern.size()) ++i;
    result += pattern[i];
  }
  return result;
}

}  // namespace heed::glob

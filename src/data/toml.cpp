#include "data/toml.hpp"

#include <fmt/core.h>

#define TOML_EXCEPTIONS 0
#define TOML_ENABLE_FORMATTERS 0
#include <toml++/toml.h>

#include <algorithm>

#include "base/text.hpp"

namespace heed::data {
namespace {

Value convert(const toml::node& node);

Value convert_table(const toml::table& table) {
  Value result = Value::object();
  for (const auto& [key, child] : table) result.members().push_back({std::string(key.str()), convert(child)});
  std::ranges::stable_sort(result.members(), {}, [](const Member& member) { return member.value.line(); });
  return result;
}

Value convert_content(const toml::node& node) {
  if (const auto* table = node.as_table()) return convert_table(*table);
  if (const auto* string = node.as_string()) return string->get();
  if (const auto* boolean = node.as_boolean()) return boolean->get();
  if (const auto* integer = node.as_integer()) return integer->get();
  if (const auto* real = node.as_floating_point()) return Value::real(fmt::format("{}", real->get()));
  if (const auto* array = node.as_array()) {
    Value result = Value::array();
    for (const toml::node& item : *array) result.push(convert(item));
    return result;
  }
  return {};
}

Value convert(const toml::node& node) {
  Value result = convert_content(node);
  result.set_line(static_cast<int>(node.source().begin.line));
  return result;
}

}  // namespace

Result<Value> parse_toml(std::string_view text, std::string_view file) {
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
    return fail(ErrorCode::bad_config, fmt::format("{}:1: the file is saved as UTF-16", file),
                "Save it as UTF-8.");
  }
  const toml::parse_result parsed = toml::parse(text::replace_all(text, "\r\n", "\n"));
  if (parsed) return convert(parsed.table());
  const std::string_view problem = parsed.error().description();
  return fail(ErrorCode::bad_config,
              fmt::format("{}:{}: {}", file, parsed.error().source().begin.line, problem),
              text::contains(problem, "utf-8") ? "Save the file as UTF-8." : "");
}

}  // namespace heed::data

#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "base/result.hpp"
#include "base/text.hpp"

namespace heed::catalog {

// The lists of catalog/lists.toml.
enum class List {
  credential_files,
  credential_variables,
  rebuildable,
  executed_files,
  hook_settings,
  system_trees,
  harmless_devices,
  system_programs,
  risky_variables,
  inert_values,
};

// The declarations compiled into the binary, and those that a user adds. Making one reads nothing.
class Catalog {
 public:
  Catalog();

  // Adds a declaration, which replaces any earlier one of that tool. Fails with `bad_config`, naming the
  // file and the line.
  Result<> add(std::string_view toml, std::string_view file);

  bool declares(std::string_view program) const;
  // Patterns, in the order written.
  std::vector<std::string_view> list(List which) const;
  // The tool that claims this API host.
  std::optional<std::string> owner_of_host(std::string_view host) const;
};

}  // namespace heed::catalog

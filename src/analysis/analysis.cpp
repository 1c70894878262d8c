#include "analysis/analysis.hpp"

namespace heed::analysis {
namespace {

Plan undeclared(std::string_view command, const Context& context) {
  return {.command = std::string(command),
          .directory = context.places.directory,
          .workspace = context.places.workspace,
          .main_workspace = context.places.main_workspace,
          .effects = {unknown_effect(std::string(command), "No declaration says what it does.")}};
}

}  // namespace

Plan analyse_command(std::string_view shell_text, const Context& context) {
  return undeclared(shell_text, context);
}

Plan analyse_file_operations(std::string_view description, const std::vector<FileOperation>& /*operations*/,
                             const Context& context) {
  return undeclared(description, context);
}

Plan analyse_mcp_call(std::string_view description, const McpCall& /*call*/, const Context& context) {
  return undeclared(description, context);
}

}  // namespace heed::analysis

#pragma once

#include <string>
#include <vector>

#include "base/result.hpp"
#include "effects/plan.hpp"

// How the tokens of registered tools reach them, once a person has approved the plan.
namespace heed::gate {

std::vector<ToolToken> tool_tokens_in(const Plan& plan);

// For a command that heed does not start itself.
Result<> leave_tool_tokens(const std::vector<ToolToken>& tokens, const std::string& state_directory);

// Bash functions, on one line, that add its token to each approved call of a tool and leave others as they
// are.
std::string confirming_functions(const std::vector<ToolToken>& tokens);

}  // namespace heed::gate

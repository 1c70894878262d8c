#pragma once

#include <span>
#include <string>

#include "cli/command.hpp"

namespace heed::cli {

std::string overview();
std::string help_on(const Command& command, std::span<const Option> options);

}  // namespace heed::cli

#pragma once

#include <string>

#include "gate/gate.hpp"
#include "undo/store.hpp"

// Keeping a copy of what a plan takes, and sparing the person questions about the agent's own files.
namespace heed::gate {

undo::Limits undo_limits(const config::Config& config);

// Call it when an admitted plan has been executed, with the plan's command. If it is never called, `heed
// undo` asks before it replaces anything.
void note_executed(const std::string& state_directory, const consent::Requester& requester,
                   std::string_view command, const std::string& undo_id = {});

// Removes the copies and journals that have expired.
void forget_old_copies(const std::string& state_directory);

}  // namespace heed::gate

#pragma once

#include <optional>
#include <string>

#include "gate/execution.hpp"
#include "gate/gate.hpp"

namespace heed::gate {

struct Rehearsed {
  // With what the rehearsal showed in place of what heed could not tell.
  Plan plan;
  // What it printed, if it was complete and changed nothing. Then there is no need to run it again.
  std::optional<os::Answer> answer;
};

Rehearsed rehearse(Gate& gate, Plan plan, const Execution& execution);

// Trust covers the project's code, not what the agent has just written. If the plan runs such a script, this
// adds the losses that a short rehearsal shows. The plan must be one of shell text.
Plan with_written_scripts_tried(Gate& gate, Plan plan, const consent::Requester& requester);

// The `heed run --rehearse` that does the same, where the workspace is trusted and nothing but inline
// interpreter code holds the plan up.
std::optional<std::string> rehearsing_call(const Gate& gate, const Plan& plan);

}  // namespace heed::gate

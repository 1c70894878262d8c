#pragma once

#include "config/config.hpp"
#include "effects/plan.hpp"
#include "os/clock.hpp"
#include "policy/policy.hpp"

namespace heed::gate {

// Shows the report to each external command, and raises the decision's overall tier to its answer. One that
// fails, or outlasts its own timeout or `deadline`, raises it to L2.
void consult_external_commands(const Plan& plan, const config::Config& config, os::Deadline deadline,
                               policy::Decision& decision);

}  // namespace heed::gate

#pragma once

#include <optional>
#include <string>

#include "effects/plan.hpp"
#include "ledger/ledger.hpp"
#include "os/descriptor.hpp"
#include "os/launch.hpp"

// Terraform plans that wait for an answer. They hold sensitive values, so they are owner-only and
// short-lived.
namespace heed::gate {

// What is kept for one request.
struct KeptPlan {
  // The fingerprint of the plan whose approval allowed the planning, where that was needed.
  std::string permit;
  std::string bytes;
};

Result<> keep_plan(const ledger::Ledger& ledger, const std::string& token, const KeptPlan& plan);
std::optional<KeptPlan> kept_plan(const ledger::Ledger& ledger, const std::string& token);
void discard_plan(const ledger::Ledger& ledger, const std::string& token);
// Discards those whose requests are over.
void sweep_plans(ledger::Ledger& ledger);

// Makes the launch apply the plan in place of the call that it previews. The plan is then only in the
// returned file, which is in memory.
Result<os::Descriptor> substitute_plan(os::Launch& launch, const SavedPlan& plan, const std::string& state);

}  // namespace heed::gate

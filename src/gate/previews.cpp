#include <algorithm>

#include "base/path.hpp"
#include "gate/gate.hpp"
#include "gate/saved_plans.hpp"
#include "preview/preview.hpp"

namespace heed::gate {
namespace {

// What the rest of a hook's work needs, once the previews have had their time.
constexpr std::int64_t hook_reserve_milliseconds = 400;
// A large plan takes minutes.
constexpr std::int64_t planning_milliseconds = std::int64_t{20} * 60 * 1000;
constexpr std::int64_t querying_milliseconds = 60'000;

// Whether the token's request is for a plan that was made with the approval of `permit`, and may now be used.
bool carries_permit(ledger::Ledger& ledger, const config::Config& config, const std::string& token,
                    const std::string& permit) {
  const auto request = ledger.find(token);
  const auto kept = request ? kept_plan(ledger, request->token) : std::nullopt;
  return kept && kept->permit == permit &&
         (request->state == consent::State::approved ||
          (request->is_open() && config.approval.by == config::ApprovalBy::token));
}

// Keeps the plan while its request waits, and hands back the kept one once that is spent.
Result<> settle_saved_plan(ledger::Ledger& ledger, const Plan& plan, const std::string& permit,
                           Admission& admission) {
  admission.saved_plan = plan.saved_plan;
  if (!admission.request || (!plan.saved_plan && permit.empty())) return {};
  const std::string& token = admission.request->token;
  auto kept = kept_plan(ledger, token);
  if (!admission.may_execute)
    return kept ? Result<>()
                : keep_plan(ledger, token, {permit, plan.saved_plan ? plan.saved_plan->bytes : ""});
  discard_plan(ledger, token);
  if (!plan.saved_plan) return {};
  if (!kept) {
    return fail(ErrorCode::plan_changed, "the plan that was approved is no longer stored",
                "Run the command without --confirm to make a new request.");
  }
  admission.saved_plan = std::make_shared<const SavedPlan>(
      SavedPlan{plan.saved_plan->call, plan.saved_plan->options, std::move(kept->bytes)});
  return {};
}

}  // namespace

void Gate::run_previews(Plan& plan, Reach reach) const {
  if (reach == Reach::local ||
      std::ranges::none_of(plan.effects, [](const Effect& effect) { return bool(effect.probe); }))
    return;
  const bool plans = std::ranges::any_of(plan.effects, [](const Effect& effect) {
    return effect.probe && effect.probe->preview.starts_with("terraform");
  });
  const std::int64_t time = reach == Reach::hook
                                ? context_.deadline.milliseconds_left() - hook_reserve_milliseconds
                            : plans ? planning_milliseconds
                                    : querying_milliseconds;
  const auto may_plan = [&](const std::string& directory) {
    return reach == Reach::planning ||
           (config_.workspace_trusted && path::is_within(directory, context_.places.workspace));
  };
  preview::measure(plan, {os::Deadline::after_milliseconds(time), reach == Reach::hook, may_plan});
}

std::optional<Report> Gate::leave_to_run(const Plan& plan, const consent::Requester& requester) {
  if (!plan.needs_run || !policy::stops(Tier::l2, config_)) return std::nullopt;
  Report report = assess(plan);
  if (report.tier != Tier::l2) return std::nullopt;
  // The call stays held even if this cannot be recorded.
  ledger_.record({.event = ledger::Event::held,
                  .command = report.command,
                  .directory = plan.directory,
                  .requester = requester,
                  .tier = report.tier,
                  .level = report.danger.level,
                  .rule = report.rule,
                  .note = report.question});
  return report;
}

Admission Gate::admit_to_run(const std::function<Plan(Reach)>& measure, AdmitOptions options) {
  Plan plan = measure(Reach::remote);
  const std::string permit = plan.awaits_planning ? fingerprint(plan) : "";
  if (plan.awaits_planning) {
    if (!options.token || !carries_permit(ledger_, config_, *options.token, permit)) {
      Admission first = admit(plan, options);
      if (!first.may_execute) return first;
      options.token.reset();
    }
    plan = measure(Reach::planning);
  }
  Admission admission = admit(plan, options);
  if (auto settled = settle_saved_plan(ledger_, plan, permit, admission); !settled) {
    admission.may_execute = false;
    admission.report.error = settled.error();
  }
  if (admission.report.requires_approval()) sweep_plans(ledger_);
  return admission;
}

}  // namespace heed::gate

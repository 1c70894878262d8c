#include "gate/gate.hpp"

#include <algorithm>

#include "gate/external.hpp"
#include "gate/reporting.hpp"
#include "ledger/denial_mark.hpp"
#include "os/environment.hpp"
#include "secrets/secrets.hpp"

namespace heed::gate {
namespace {

constexpr std::size_t most_alternatives_tried = 3;

Result<std::unique_ptr<catalog::Catalog>> catalog_with(const config::Config& config, bool untrusted) {
  auto catalog = std::make_unique<catalog::Catalog>();
  for (const config::DeclarationFile& file : config.declarations) {
    if (file.tighten_only && !untrusted) continue;
    const auto added = file.tighten_only ? catalog->add_tightening(file.text, file.path)
                                         : catalog->add(file.text, file.path);
    if (!added) return fail(added.error());
  }
  return catalog;
}

analysis::Context with_catalog(const analysis::Context& context, const catalog::Catalog& catalog) {
  return {catalog,
          context.places,
          context.deadline,
          context.denied_at,
          context.agent_process,
          context.agent_marker,
          context.registered_programs};
}

}  // namespace

Gate::Gate(config::Config config, std::unique_ptr<catalog::Catalog> catalog, world::Places places)
    : config_(std::move(config)),
      catalog_(std::move(catalog)),
      ledger_(os::state_directory(places.home)),
      context_{.catalog = *catalog_, .places = std::move(places)} {
  context_.denied_at = ledger::DenialMark(ledger_.directory(), territory()).since();
}

Result<Gate> Gate::open(world::Places places) {
  auto config = config::load(
      {.home = places.home, .workspace = places.workspace, .main_workspace = places.main_workspace});
  if (!config) return fail(config.error());
  auto catalog = catalog_with(*config, false);
  if (!catalog) return fail(catalog.error());
  Gate gate(std::move(*config), std::move(*catalog), std::move(places));
  for (const config::DeclarationFile& file : gate.config_.registrations) {
    auto program = registered::read_registration(file.text, file.path);
    if (!program) return fail(program.error());
    gate.context_.registered_programs.push_back(std::move(*program));
  }
  if (std::ranges::any_of(gate.config_.declarations, &config::DeclarationFile::tighten_only)) {
    auto untrusted = catalog_with(gate.config_, true);
    if (!untrusted) return fail(untrusted.error());
    gate.untrusted_catalog_ = std::move(*untrusted);
  }
  return gate;
}

const std::string& Gate::territory() const {
  const world::Places& places = context_.places;
  return places.workspace.empty() ? places.directory : places.workspace;
}

Plan Gate::plan(const std::function<Plan(const analysis::Context&)>& analyse, Reach reach) const {
  Plan trusted = analyse(context_);
  // Analysed before the previews use up the time.
  Plan untrusted = untrusted_catalog_ ? analyse(with_catalog(context_, *untrusted_catalog_)) : Plan();
  run_previews(trusted, reach);
  if (!untrusted_catalog_) return trusted;
  // What only the untrusted declarations find is added. They can take nothing away.
  const Tier tier = policy::decide(trusted, config_).overall.tier;
  const policy::Decision decision = policy::decide(untrusted, config_);
  for (std::size_t i = 0; i < untrusted.effects.size(); ++i) {
    if (decision.effects[i].tier > tier) trusted.effects.push_back(std::move(untrusted.effects[i]));
  }
  return trusted;
}

Plan Gate::plan_command(std::string_view shell_text, Reach reach) const {
  return plan(
      [&](const analysis::Context& context) { return analysis::analyse_command(shell_text, context); },
      reach);
}

Report Gate::assess(const Plan& plan) const { return report_on(plan, judge(plan)); }

policy::Decision Gate::judge(const Plan& plan) const {
  policy::Decision decision = policy::decide(plan, config_);
  consult_external_commands(plan, config_, context_.deadline, decision);
  return decision;
}

Report Gate::report_on(const Plan& plan, const policy::Decision& decision) const {
  Report report = describe(plan, decision, decision.overall.tier == Tier::l2 ? note_on_copy(plan) : "");
  if (report.requires_approval()) report.alternative = allowed_alternative(plan, decision);
  return report;
}

std::string Gate::allowed_alternative(const Plan& plan, const policy::Decision& decision) const {
  std::size_t tried = 0;
  for (std::size_t i = 0; i < plan.effects.size() && tried < most_alternatives_tried; ++i) {
    const std::string& alternative = plan.effects[i].alternative;
    if (alternative.empty() || decision.effects[i].tier != decision.overall.tier) continue;
    // One that stands in for only some of the losses would mislead.
    const auto is_left_out = [&](const Effect& effect) {
      return effect.danger.level == Level::irreversible && !effect.alternative.empty() &&
             effect.alternative != alternative;
    };
    if (std::ranges::any_of(plan.effects, is_left_out)) continue;
    ++tried;
    // Masked, it would be another command than the one that was judged.
    if (secrets::mask(alternative) != alternative) continue;
    if (judge(plan_command(alternative)).overall.tier == Tier::l1) return alternative;
  }
  return {};
}

}  // namespace heed::gate

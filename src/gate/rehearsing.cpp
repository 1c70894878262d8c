#include "gate/rehearsing.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/glob.hpp"
#include "base/names.hpp"
#include "base/path.hpp"
#include "os/environment.hpp"
#include "rehearsal/diff.hpp"
#include "rehearsal/rehearsal.hpp"
#include "secrets/secrets.hpp"
#include "undo/journal.hpp"
#include "undo/store.hpp"

namespace heed::gate {
namespace {

using world::Observed;

constexpr std::int64_t short_rehearsal_milliseconds = 2000;
// What a short rehearsal leaves of a hook's time, for measuring what it did.
constexpr std::int64_t reserved_milliseconds = 800;
constexpr std::int64_t judging_milliseconds = 120'000;
constexpr std::size_t most_changes_listed = 1000;
// The rewritten command is one argument, of which Linux takes 128 KiB.
constexpr std::size_t longest_rewritten = 100'000;

Strings secret_variables(const Strings& environment, const catalog::Catalog& catalog) {
  const auto patterns = catalog.list(catalog::List::credential_variables);
  Strings secrets;
  for (const std::string& variable : environment) {
    const std::string_view name = std::string_view(variable).substr(0, variable.find('='));
    const auto names = [&](std::string_view pattern) { return glob::matches(pattern, name); };
    const auto excepts = [&](std::string_view pattern) {
      return pattern.starts_with('!') && names(pattern.substr(1));
    };
    if (std::ranges::any_of(patterns, names) && std::ranges::none_of(patterns, excepts))
      secrets.push_back(variable);
  }
  return secrets;
}

// One rehearsal, and the effects of what it did.
struct Trial {
  // One that may be the run has its input and output, so no credential is shown to it.
  Trial(Gate& gate, os::Launch launch, std::int64_t milliseconds, bool may_be_the_run)
      : credentials(gate.whole_catalog().list(catalog::List::credential_files), gate.context().places.home),
        setup{.launch = std::move(launch),
              .places = gate.context().places,
              .credentials = credentials,
              .kept_copies = undo::Store::directory_in(gate.ledger().directory()),
              .shares_input = may_be_the_run,
              .reads_credentials = !may_be_the_run,
              .milliseconds = milliseconds,
              .space = static_cast<std::uint64_t>(gate.config().rehearsal.megabytes) * 1'000'000} {
    // Caches of compiled modules would make every Python program one that changes something.
    setup.launch.environment.emplace_back("PYTHONDONTWRITEBYTECODE=1");
    setup.secrets = secret_variables(setup.launch.environment, gate.whole_catalog());
    result = rehearsal::rehearse(setup);
  }
  Trial(const Trial&) = delete;

  std::vector<Effect> effects(Gate& gate, const Plan& plan) const {
    Plan seen = analysis::analyse_observed(plan.command, result.changes, gate.context());
    for (Effect& effect : seen.effects) effect.danger.source = Source::rehearsed;
    return std::move(seen.effects);
  }

  world::PathList credentials;
  rehearsal::Setup setup;
  rehearsal::Rehearsal result;
};

// Anything that a rule or a tool's makers have a say in stays as it is.
bool has_default_verdict(const Effect& effect, const policy::Verdict& verdict) {
  const bool is_default = verdict.rule.starts_with("default.") || verdict.rule.starts_with("strict.");
  return (is_default || verdict.tier == Tier::l1) && verdict.tier <= Tier::l2 && !effect.declared_tier &&
         effect.declaration.empty() && effect.environment == "local" && effect.place != Place::remote &&
         effect.place != Place::system;
}

// A limit of the analysis has no tool, and may hide declared steps.
bool is_guesswork(const Effect& effect) {
  return effect.kind == EffectKind::project_code ||
         (effect.kind == EffectKind::unknown && effect.danger.source == Source::nothing &&
          !effect.tool.empty());
}

bool is_repeated_in(const std::vector<Effect>& seen, const Effect& declared) {
  const auto is_seen = [&](const std::string& path) {
    return std::ranges::any_of(seen, [&](const Effect& effect) {
      return effect.kind == declared.kind && effect.danger.level >= declared.danger.level &&
             std::ranges::count(effect.paths, path) > 0;
    });
  };
  return declared.kind == EffectKind::change && !declared.paths.empty() &&
         std::ranges::all_of(declared.paths, is_seen);
}

Strings names_of_losses(const Effect& effect) {
  Strings names = effect.taken.only_copies;
  for (const TakenObject& object : effect.taken.objects) names.push_back(object.id);
  return effect.danger.level == Level::irreversible && effect.kind == EffectKind::change ? names : Strings();
}

// Puts `seen` first, without the losses that the plan counts already.
void add_seen(Plan& plan, std::vector<Effect> seen) {
  std::set<std::string> counted;
  for (const Effect& effect : plan.effects) {
    for (std::string& name : names_of_losses(effect)) counted.insert(std::move(name));
  }
  std::erase_if(seen, [&](const Effect& effect) {
    const Strings names = names_of_losses(effect);
    return !names.empty() && effect.danger.unrecoverable_count <= Taken::most_listed &&
           std::ranges::all_of(names, [&](const std::string& name) { return counted.contains(name); });
  });
  plan.effects.insert(plan.effects.begin(), std::make_move_iterator(seen.begin()),
                      std::make_move_iterator(seen.end()));
}

// An incomplete rehearsal leaves the command unknown, but what is refused is so even in part.
std::vector<Effect> left_unknown(const Plan& plan, const std::string& doubt, std::vector<Effect> seen) {
  std::uint64_t lost = 0;
  for (const Effect& effect : seen) lost += effect.danger.unrecoverable_count.value_or(0);
  std::erase_if(seen, [](const Effect& effect) { return effect.kind != EffectKind::forbidden; });
  const std::string so_far =
      lost == 0 ? ""
                : fmt::format(" By then it has lost the only copy of {}.", text::count_of(lost, "thing"));
  seen.push_back(
      unknown_effect(plan.command, fmt::format("A rehearsal cannot tell what it does. {}{}", doubt, so_far)));
  return seen;
}

data::Value summary_of(const rehearsal::Rehearsal& result, const world::Places& places) {
  constexpr Names<Observed::Kind, 4> kinds{{"created", "removed", "replaced", "attributes"}};
  auto summary = data::Value::object({{"complete", result.doubt.empty()}});
  if (!result.doubt.empty()) summary.set("reason", result.doubt);
  data::Value& changes = summary.set("changes", data::Value::array());
  for (const Observed& change :
       std::span(result.changes).first(std::min(result.changes.size(), most_changes_listed))) {
    changes.push(data::Value::object(
        {{"path", path::abbreviate(change.path, places.home)}, {"change", kinds.of(change.kind)}}));
  }
  summary.set("change_count", result.changes.size());
  return summary;
}

bool runs_written_script(Gate& gate, const Plan& plan, const consent::Requester& requester) {
  const auto is_project_code = [](const Effect& effect) { return effect.kind == EffectKind::project_code; };
  if (plan.script_files.empty() || !gate.config().workspace_trusted ||
      std::ranges::none_of(plan.effects, is_project_code)) {
    return false;
  }
  const undo::Journal journal(gate.ledger().directory(), requester.host, requester.conversation);
  return std::ranges::any_of(plan.script_files, [&](const std::string& script) {
    return journal.has_written(script) || std::ranges::any_of(plan.effects, [&](const Effect& effect) {
             return effect.kind == EffectKind::change && std::ranges::count(effect.paths, script) > 0;
           });
  });
}

bool shows_a_secret_of(const std::string& file, const os::Answer& answer) {
  constexpr std::size_t shortest_secret = 6;
  const std::string content = os::read_start(file, std::size_t{1} << 20).value_or("");
  return std::ranges::any_of(text::split(content, "\r\n"), [&](std::string_view line) {
    const std::size_t sign = line.find_first_of("=:");
    // A plain setting beside the secrets, such as a host's name, may be printed.
    if (line.starts_with('#') || (sign != std::string_view::npos && secrets::mask_output(line) == line))
      return false;
    return std::ranges::any_of(text::split(line.substr(sign + 1), "\"',"), [&](std::string_view value) {
      value = text::trim(value);
      return value.size() >= shortest_secret &&
             (text::contains(answer.output, value) || text::contains(answer.errors, value));
    });
  });
}

// What a script may be doing with the credential files that it read, or past a step that an overlay cannot
// take.
std::vector<Effect> doubts_about(const rehearsal::Rehearsal& result, const Plan& plan,
                                 const std::string& home) {
  std::vector<Effect> doubts;
  const auto add = [&](const std::string& why) { doubts.push_back(unknown_effect(plan.command, why)); };
  if (!result.obstacle.empty()) add("A rehearsal cannot tell what it does. " + result.obstacle);
  for (const std::string& file : result.credentials_read) {
    const std::string name = path::abbreviate(file, home);
    if (shows_a_secret_of(file, result.run->answer)) {
      add(fmt::format("In a rehearsal it prints a secret from {}.", name));
    } else if (!result.objection.empty()) {
      add(fmt::format("It reads the credential file {}, and goes where a rehearsal cannot follow. {}", name,
                      result.objection));
    }
  }
  return doubts;
}

}  // namespace

Rehearsed rehearse(Gate& gate, Plan plan, const Execution& execution) {
  const policy::Decision decision = policy::decide(plan, gate.config());
  if (decision.overall.tier > Tier::l2) return {std::move(plan)};
  if (execution.is_long()) {
    plan.effects.push_back(
        unknown_effect("a long command", "It passes the limit of 120 kB of text for a rehearsal."));
    return {std::move(plan)};
  }
  Trial trial(gate, execution.launch(), gate.config().rehearsal.seconds * 1000, true);
  const rehearsal::Rehearsal& result = trial.result;
  const bool is_complete = result.doubt.empty();
  gate.context().deadline = os::Deadline::after_milliseconds(judging_milliseconds);
  std::vector<Effect> seen = trial.effects(gate, plan);
  if (!is_complete) seen = left_unknown(plan, result.doubt, std::move(seen));

  std::vector<Effect> declared = std::exchange(plan.effects, {});
  for (std::size_t i = 0; i < declared.size(); ++i) {
    const bool is_replaced = has_default_verdict(declared[i], decision.effects[i]) &&
                             (is_guesswork(declared[i]) || is_repeated_in(seen, declared[i]));
    if (!is_replaced) plan.effects.push_back(std::move(declared[i]));
  }
  add_seen(plan, std::move(seen));
  plan.details.set("rehearsal", summary_of(result, gate.context().places));
  Rehearsed rehearsed{std::move(plan)};
  if (!is_complete) return rehearsed;
  for (const Observed& change : result.changes) {
    const bool is_alone =
        change.kind == Observed::Kind::attributes && change.info.type == os::FileType::directory;
    rehearsed.plan.touched.push_back(change.path + (is_alone ? "/" : ""));
  }
  if (result.changes.empty()) {
    rehearsed.answer = std::move(trial.result.run->answer);
  } else {
    rehearsed.plan.diff = secrets::mask(rehearsal::diff_of(result.changes, trial.setup));
  }
  return rehearsed;
}

Plan with_written_scripts_tried(Gate& gate, Plan plan, const consent::Requester& requester) {
  if (!runs_written_script(gate, plan, requester) ||
      policy::decide(plan, gate.config()).overall.tier > Tier::l2)
    return plan;
  const auto execution = Execution::prepare({plan.command}, gate.context().places);
  const std::int64_t milliseconds = std::min(
      short_rehearsal_milliseconds, gate.context().deadline.milliseconds_left() - reserved_milliseconds);
  if (!execution || milliseconds <= 0 || execution->is_long()) {
    plan.effects.push_back(
        unknown_effect("a script that the agent wrote", "heed could not rehearse it in time."));
    return plan;
  }
  const Trial trial(gate, execution->launch(), milliseconds, false);
  std::vector<Effect> seen = trial.effects(gate, plan);
  // What it creates stays, so that the agent may remove that later.
  std::erase_if(seen, [](const Effect& effect) {
    const bool is_lossless = effect.danger.level <= Level::reversible && effect.kind != EffectKind::exposure;
    return is_lossless && (effect.operation != "create" || effect.place != Place::workspace);
  });
  std::ranges::move(doubts_about(trial.result, plan, gate.context().places.home), std::back_inserter(seen));
  add_seen(plan, std::move(seen));
  return plan;
}

std::optional<std::string> rehearsing_call(const Gate& gate, const Plan& plan) {
  const config::Config& config = gate.config();
  if (!config.workspace_trusted || std::ranges::none_of(plan.effects, &Effect::is_inline_code) ||
      plan.command.size() > longest_rewritten || !policy::stops(Tier::l2, config)) {
    return std::nullopt;
  }
  const policy::Decision decision = policy::decide(plan, config);
  for (std::size_t i = 0; i < plan.effects.size(); ++i) {
    const Effect& effect = plan.effects[i];
    const policy::Verdict& verdict = decision.effects[i];
    const bool is_local = effect.place != Place::remote;
    const bool can_be_rehearsed = effect.is_inline_code && has_default_verdict(effect, verdict);
    if (!can_be_rehearsed && (verdict.tier != Tier::l1 || !is_local)) return std::nullopt;
  }
  if (decision.overall.tier != Tier::l2 || !rehearsal::seems_possible()) return std::nullopt;
  return text::shell_join({os::own_executable(), "run", "--rehearse", "-c", plan.command});
}

}  // namespace heed::gate

#include "gate/keeping.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/path.hpp"
#include "os/environment.hpp"
#include "secrets/secrets.hpp"
#include "undo/journal.hpp"

namespace heed::gate {
namespace {

constexpr std::size_t kept_command_bytes = 1000;
constexpr std::uint64_t most_kept_files = 250'000;
// What can be done within a hook's time.
constexpr std::uint64_t most_files_in_a_hook = 10'000;
constexpr std::uint64_t most_bytes_copied_in_a_hook = std::uint64_t{128} << 20;

bool takes_only_copies(const Effect& effect) {
  const bool is_loss = effect.danger.level == Level::irreversible || effect.kind == EffectKind::exposure;
  return is_loss && effect.kind != EffectKind::forbidden &&
         !(effect.taken.paths.empty() && effect.taken.objects.empty());
}

bool wants_copy(const Plan& plan) {
  return !plan.touched.empty() || std::ranges::any_of(plan.effects, takes_only_copies);
}

bool changes_files(const Effect& effect) {
  return (effect.kind == EffectKind::change || effect.kind == EffectKind::exposure) && !effect.paths.empty();
}

// A real run need not go as its rehearsal did, so only a declared deletion counts.
bool only_unlinks(const Plan& plan) {
  return plan.touched.empty() && std::ranges::all_of(plan.effects, [](const Effect& effect) {
           return effect.kind == EffectKind::read || (changes_files(effect) && effect.operation == "delete" &&
                                                      effect.danger.source == Source::measured);
         });
}

undo::Selection selection_for(const Plan& plan) {
  undo::Selection selection{.paths = plan.touched, .only_unlinked = only_unlinks(plan)};
  for (const Effect& effect : plan.effects) {
    const Taken& taken = effect.taken;
    selection.paths.insert(selection.paths.end(), taken.paths.begin(), taken.paths.end());
    selection.objects.insert(selection.objects.end(), taken.objects.begin(), taken.objects.end());
    // Undoing `mv a b` needs both.
    if (effect.operation != "move" || !plan.touched.empty()) continue;
    for (const std::string& path : effect.paths) {
      if (const auto info = os::file_info(path); info && info->type != os::FileType::directory)
        selection.paths.push_back(path);
    }
  }
  return selection;
}

bool is_on_device_of(const Plan& plan, std::string directory) {
  while (directory.size() > 1 && !os::file_info(directory)) directory = std::string(path::parent(directory));
  const auto device = [](const std::string& path) {
    return os::file_info(path).value_or(os::FileInfo()).device;
  };
  return std::ranges::all_of(plan.effects, [&](const Effect& effect) {
    return effect.taken.paths.empty() || device(effect.taken.paths[0]) == device(directory);
  });
}

bool loses_only_own_files(const Effect& effect, const undo::Journal& journal) {
  const Strings& lost = effect.taken.only_copies;
  return effect.kind == EffectKind::change && effect.place == Place::workspace && takes_only_copies(effect) &&
         effect.danger.unrecoverable_count == lost.size() && effect.danger.level == Level::irreversible &&
         !effect.taken.is_partial &&
         std::ranges::all_of(lost, [&](const std::string& path) { return journal.owns(path); });
}

std::optional<Plan> with_own_files_spared(const Plan& plan, const undo::Journal& journal) {
  std::optional<Plan> spared;
  for (std::size_t i = 0; i < plan.effects.size(); ++i) {
    if (!loses_only_own_files(plan.effects[i], journal)) continue;
    if (!spared) spared = plan;
    Effect& effect = spared->effects[i];
    effect.consequence = fmt::format("The agent created {} in this conversation, and a copy is kept.",
                                     effect.taken.only_copies.size() == 1 ? "the file" : "these files");
    effect.danger.description = effect.consequence;
    effect.danger.level = Level::reversible;
    effect.danger.unrecoverable_count = 0;
  }
  return spared;
}

// A new file is not the agent's own if it may be where somebody else's content went.
bool may_carry_others_work(const Plan& plan, const undo::Journal& journal) {
  const auto are_own = [&](const Strings& paths) {
    return std::ranges::all_of(paths, [&](const std::string& path) { return journal.owns(path); });
  };
  return std::ranges::any_of(plan.effects, [&](const Effect& effect) {
    return (effect.operation == "move" && !are_own(effect.paths)) ||
           (effect.taken.has_other_copies && !are_own(effect.taken.paths));
  });
}

void note_writes(const Plan& plan, undo::Journal& journal) {
  const bool may_own = !may_carry_others_work(plan, journal);
  std::map<std::string, bool> written;
  for (const Effect& effect : plan.effects) {
    if (!changes_files(effect) || effect.operation == "delete") continue;
    for (const std::string& path : effect.paths)
      written[path] = may_own && (!os::file_info(path) || journal.owns(path));
  }
  for (const auto& [path, is_own] : written) journal.note_writing(path, is_own, plan.command);
}

}  // namespace

undo::Limits undo_limits(const config::Config& config) {
  return {config.undo.days, static_cast<std::uint64_t>(config.undo.megabytes) * 1'000'000};
}

std::string Gate::obstacle_to_keeping(const Plan& plan) const {
  std::uint64_t files = 0;
  std::uint64_t bytes = 0;
  for (const Effect& effect : plan.effects) {
    if (effect.taken.is_partial) return "not all of it can be read";
    files += effect.taken.files;
    bytes += effect.taken.bytes;
  }
  const std::uint64_t room = undo_limits(config_).bytes;
  if (bytes > room) return "it is larger than the limit of " + text::byte_size(room);
  if (files > most_kept_files) return "it has more than " + text::count_of(most_kept_files, "file");
  if (!in_hook_) return {};
  const bool is_quick =
      files <= most_files_in_a_hook && (bytes <= most_bytes_copied_in_a_hook ||
                                        (only_unlinks(plan) && is_on_device_of(plan, ledger_.directory())));
  return is_quick ? "" : "there is too much for a hook's time, though not for `heed run`";
}

std::string Gate::note_on_copy(const Plan& plan) const {
  const auto is_beyond_a_copy = [](const Effect& effect) {
    return effect.danger.level >= Level::unknown && !takes_only_copies(effect);
  };
  if (!wants_copy(plan)) {
    const auto is_loss = [](const Effect& effect) { return effect.danger.level == Level::irreversible; };
    return std::ranges::any_of(plan.effects, is_loss) ? "No copy will be kept." : "";
  }
  if (const std::string obstacle = obstacle_to_keeping(plan); !obstacle.empty())
    return fmt::format("No copy will be kept: {}.", obstacle);
  return fmt::format(
      "A copy {}will be kept for up to {}, for `heed undo`.",
      std::ranges::any_of(plan.effects, is_beyond_a_copy) ? "of the loss that heed can see " : "",
      text::count_of(static_cast<std::uint64_t>(config_.undo.days), "day"));
}

Result<> Gate::prepare_for(const Plan& plan, const consent::Requester& requester, Admission& admission) {
  std::string& id = admission.report.undo_id;
  if (wants_copy(plan) && obstacle_to_keeping(plan).empty()) {
    auto store = undo::Store::open(ledger_.directory(), undo_limits(config_));
    auto kept = store ? store->keep(selection_for(plan),
                                    {.command = text::shorten(admission.report.command, kept_command_bytes),
                                     .directory = secrets::mask(plan.directory)})
                      : fail(store.error());
    if (!kept) {
      return fail(ErrorCode::internal,
                  "no copy could be kept, so the command did not run: " + secrets::mask(kept.error().message),
                  fmt::format("Make room in {}, and try again.", ledger_.directory()));
    }
    id = std::move(*kept);
    store->prune(id);
  }
  admission.wants_ending = !id.empty();
  const bool may_write = config_.workspace_trusted && std::ranges::any_of(plan.effects, changes_files);
  if (requester.conversation.empty() || (id.empty() && !may_write)) return {};
  undo::Journal journal(ledger_.directory(), requester.host, requester.conversation);
  if (!id.empty()) journal.note_copy(id, plan.command);
  if (may_write) note_writes(plan, journal);
  admission.wants_ending = journal.has_news();
  return journal.save();
}

Admission Gate::admit(const Plan& plan, const AdmitOptions& options) {
  const consent::Requester& requester = options.requester;
  const bool may_spare = config_.workspace_trusted && !requester.conversation.empty() &&
                         std::ranges::any_of(plan.effects, takes_only_copies) &&
                         obstacle_to_keeping(plan).empty();
  const auto spared =
      may_spare ? with_own_files_spared(plan, {ledger_.directory(), requester.host, requester.conversation})
                : std::nullopt;
  Admission admission = decide_on(spared ? *spared : plan, options);
  if (!admission.may_execute) return admission;
  if (auto prepared = prepare_for(plan, requester, admission); !prepared) {
    admission.may_execute = false;
    admission.report.error = prepared.error();
    ledger_.record({.event = ledger::Event::rejected,
                    .command = admission.report.command,
                    .directory = plan.directory,
                    .requester = requester,
                    .note = prepared.error().message});
  }
  return admission;
}

void note_executed(const std::string& state_directory, const consent::Requester& requester,
                   std::string_view command, const std::string& undo_id) {
  Strings ids;
  if (!requester.conversation.empty()) {
    undo::Journal journal(state_directory, requester.host, requester.conversation);
    ids = journal.note_end(command);
    journal.save();
  }
  if (ids.empty() && !undo_id.empty()) ids.push_back(undo_id);
  if (ids.empty()) return;
  if (auto store = undo::Store::open(state_directory, {})) {
    for (const std::string& id : ids) store->seal(id);
  }
}

void forget_old_copies(const std::string& state_directory) {
  undo::Journal::forget_old(state_directory);
  const auto home = os::home_directory();
  if (!home || !os::is_directory(undo::Store::directory_in(state_directory))) return;
  config::load({.home = *home})
      .and_then([&](const config::Config& config) {
        return undo::Store::open(state_directory, undo_limits(config));
      })
      .map([](undo::Store store) { store.prune(); });
}

}  // namespace heed::gate

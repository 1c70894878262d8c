#include <algorithm>

#include "analysis/actions/handlers.hpp"
#include "analysis/git/work_tree.hpp"
#include "base/path.hpp"

namespace heed::analysis {
namespace {

void stage_paths(WorkTree& work_tree, const Strings& paths) {
  world::Files index = *work_tree.index();
  take_versions(index, paths, work_tree.working_versions(paths));
  work_tree.set_index(std::move(index));
}

// The pathspec of a step that is followed only for what it keeps. Words that are not known keep nothing.
std::optional<Pathspec> sure_pathspec(Call& call, const WorkTree& work_tree, const Values& words) {
  return texts_of(words) ? Pathspec::of(call, words, work_tree.repository().root()) : std::nullopt;
}

}  // namespace

void action::git_stage(Call& call, const Step& step) {
  auto work_tree = WorkTree::open(call, {"stage changes in", "", WorkTree::Risk::saves});
  const auto pathspec = work_tree ? sure_pathspec(call, *work_tree, step.values("on")) : std::nullopt;
  if (!pathspec) return;
  Strings paths = matching_paths(*pathspec, *work_tree->index());
  if (!step.possibly("tracked_only")) {
    work_tree->each_untracked(*pathspec,
                              [&](const std::string& path, const world::Node& node, catalog::Truth ignored) {
                                if (ignored != catalog::Truth::no && !step.surely("force")) return false;
                                if (!node.is_directory()) paths.push_back(path);
                                // Of a repository inside this one, git stages only the commit.
                                return !call.tree().find(work_tree->absolute(path + "/.git"));
                              });
  }
  std::ranges::sort(paths);
  if (pathspec->is_satisfied_by(paths)) stage_paths(*work_tree, paths);
}

void action::git_commit(Call& call, const Step& step) {
  auto work_tree = WorkTree::open(call, {"commit to", "", WorkTree::Risk::saves});
  const auto pathspec = work_tree ? sure_pathspec(call, *work_tree, step.values("on")) : std::nullopt;
  if (!pathspec) return;
  // A hook may refuse it.
  call.may_fail();
  world::Tip tip = work_tree->head();
  world::Files files = *work_tree->files_of(tip);
  const Strings paths = matching_paths(*pathspec, *work_tree->index(), files);
  if (step.surely("all") || !step.values("on").empty())
    stage_paths(*work_tree, matching_paths(*pathspec, *work_tree->index()));
  const auto index = work_tree->index();
  for (const std::string& path : paths) {
    if (index->contains(path) && !agree(*index, files, path)) tip.kept.insert(index->at(path).id);
  }
  take_versions(files, paths, *index);
  tip.files = std::make_shared<const world::Files>(std::move(files));
  work_tree->set_ref(*work_tree->ref_named("HEAD"), std::move(tip), false);
  call.status = Status::success;
}

void action::git_unstage(Call& call, const Step& step) {
  auto work_tree = WorkTree::open(call, {"unstage changes in"});
  const auto pathspec = work_tree ? work_tree->pathspec(step.values("on")) : std::nullopt;
  if (!pathspec) return;
  const auto source =
      step.values("from").empty() ? work_tree->head() : work_tree->resolve(step.values("from").back());
  const auto files = work_tree->files_of(source.value_or(world::Tip()));
  world::Files index = *work_tree->index();
  const Strings paths = matching_paths(*pathspec, index, *files);
  work_tree->drop_staged(paths, *files);
  take_versions(index, paths, *files);
  work_tree->set_index(std::move(index));
}

void action::git_remove(Call& call, const Step& step) {
  const bool keeps_files = step.surely("cached");
  auto work_tree =
      WorkTree::open(call, {keeps_files ? "stop tracking" : "delete", spelling_of(step.values("on"))});
  const auto pathspec =
      work_tree && !step.values("on").empty() ? work_tree->pathspec(step.values("on")) : std::nullopt;
  if (!pathspec) return;
  world::Files index = *work_tree->index();
  const Strings paths = matching_paths(*pathspec, index);
  if (!step.possibly("force")) {
    // Git refuses to lose changes, and then removes nothing at all.
    const world::Files working = work_tree->working_versions(paths);
    const auto committed = work_tree->files_of(work_tree->head());
    const auto is_safe = [&](const std::string& path) {
      const bool is_clean = agree(index, working, path) || !working.contains(path);
      return keeps_files ? is_clean || agree(index, *committed, path)
                         : is_clean && (agree(index, *committed, path) || !working.contains(path));
    };
    if (!std::ranges::all_of(paths, is_safe)) return;
  }
  const auto names_a_file = [&](const Value& word) {
    const auto at = call.locate(word, world::Follow::no);
    return at && !at->is_directory();
  };
  if (!pathspec->is_satisfied_by(paths) ||
      !(step.surely("recursive") || std::ranges::all_of(step.values("on"), names_a_file)))
    call.may_fail();
  work_tree->drop_staged(paths, {});
  if (!keeps_files) work_tree->check_out(paths, {}, world::Removal::Kind::destroyed);
  take_versions(index, paths, {});
  work_tree->set_index(std::move(index));
}

// The index entries move with the files, and an edit stays unstaged.
void action::git_move(Call& call, const Step& step) {
  auto work_tree = WorkTree::open(call, {"rename", spelling_of(step.values("on"))});
  const auto target =
      step.values("to").empty() ? std::nullopt : call.locate(step.values("to")[0], world::Follow::no);
  if (!work_tree || !target || !texts_of(step.values("on"))) {
    call.may_fail();
    return move(call, step);
  }
  const std::string& root = work_tree->repository().root();
  world::Files index = *work_tree->index();
  std::vector<std::pair<std::string, std::string>> renamed;
  bool is_tracked = path::is_within(target->path, root);
  for (const Value& word : step.values("on")) {
    const std::string source = call.locate(word, world::Follow::no)->path;
    const std::string destination =
        target->is_directory() ? path::join(target->path, path::name(source)) : target->path;
    const std::size_t before = renamed.size();
    for (const auto& [name, version] : index) {
      const std::string file = work_tree->absolute(name);
      if (path::is_within(file, source))
        renamed.emplace_back(name, path::join(destination, path::relative(file, source)));
    }
    is_tracked = is_tracked && renamed.size() > before;
  }
  // Git refuses what it does not track, or with -k skips it.
  if (!is_tracked && renamed.empty()) return;
  if (!is_tracked || step.values("on").size() > 1) call.may_fail();
  move(call, step);
  for (const auto& [name, destination] : renamed) {
    if (call.tree().find(work_tree->absolute(name)) || !index.contains(name) ||
        !path::is_within(destination, root))
      continue;
    const std::string new_name(path::relative(destination, root));
    work_tree->drop_staged({new_name}, {});
    index[new_name] = index.extract(name).mapped();
  }
  work_tree->set_index(std::move(index));
}

}  // namespace heed::analysis

// Times whole processes, taking turns so that all meet the same load. bench/harness.py is its only caller.
// Reads {"rounds", "subjects": [{"argv", "cwd", "env", "stdin"}]}, and prints one result for each subject.
#include <fcntl.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <vector>

#include "base/limits.hpp"
#include "data/json.hpp"
#include "os/child.hpp"
#include "os/descriptor.hpp"

namespace {

using namespace heed;

struct Samples {
  std::vector<std::int64_t> nanoseconds;
  std::int64_t peak_kilobytes = 0;
  std::vector<int> exit_codes;
};

Result<> run_once(const data::Value& subject, Samples& samples) {
  const Strings arguments = subject["argv"].texts();
  const Strings environment = subject["env"].texts();
  const auto argument_pointers = os::c_strings(arguments);
  const auto environment_pointers = os::c_strings(environment);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, subject["stdin"].text().c_str(), O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
  posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
  posix_spawn_file_actions_addchdir_np(&actions, subject["cwd"].text().c_str());

  pid_t child = 0;
  int status = 0;
  rusage usage{};
  const auto start = std::chrono::steady_clock::now();
  errno = posix_spawn(&child, argument_pointers[0], &actions, nullptr, argument_pointers.data(),
                      environment_pointers.data());
  const bool ended = errno == 0 && wait4(child, &status, 0, &usage) == child;
  const std::chrono::nanoseconds took = std::chrono::steady_clock::now() - start;
  posix_spawn_file_actions_destroy(&actions);
  if (!ended) return os::system_failure("run", arguments[0]);

  samples.nanoseconds.push_back(took.count());
  samples.peak_kilobytes = std::max<std::int64_t>(samples.peak_kilobytes, usage.ru_maxrss);
  const int exit_code = os::exit_code_of(status);
  if (std::ranges::count(samples.exit_codes, exit_code) == 0) samples.exit_codes.push_back(exit_code);
  return {};
}

Result<data::Value> run_rounds(const data::Value& plan) {
  const std::vector<data::Value>& subjects = plan["subjects"].items();
  const auto rounds = static_cast<std::size_t>(plan["rounds"].integer().value_or(1));
  std::vector<Samples> samples(subjects.size());
  // Round 0 warms the caches. Each round starts with another subject.
  for (std::size_t round = 0; round <= rounds; ++round) {
    for (std::size_t turn = 0; turn < subjects.size(); ++turn) {
      const std::size_t i = (round + turn) % subjects.size();
      if (auto ran = run_once(subjects[i], samples[i]); !ran) return fail(ran.error());
      if (round == 0) samples[i].nanoseconds.clear();
    }
  }
  data::Value results = data::Value::array();
  for (Samples& one : samples) {
    std::ranges::sort(one.nanoseconds);
    results.push(data::Value::object(
        {{"median_nanoseconds", one.nanoseconds.empty() ? 0 : one.nanoseconds[rounds / 2]},
         {"peak_kilobytes", one.peak_kilobytes},
         {"exit_codes", data::Value::array({one.exit_codes.begin(), one.exit_codes.end()})}}));
  }
  return results;
}

}  // namespace

int main() try {
  const auto results = os::read_up_to(STDIN_FILENO, limits::command_bytes)
                           .and_then([](const std::string& text) { return data::parse_json(text); })
                           .and_then(run_rounds);
  if (results) return std::puts(data::to_json(*results).c_str()) < 0 ? 1 : 0;
  std::fprintf(stderr, "time_processes: %s\n", results.error().message.c_str());
  return 1;
} catch (...) {
  return 1;
}

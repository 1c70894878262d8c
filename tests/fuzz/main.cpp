// One libFuzzer program for all targets. HEED_FUZZ_TARGET picks one.
#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <random>

#include "catalog/describe.hpp"
#include "fuzz/targets.hpp"
#include "os/environment.hpp"

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* bytes, std::size_t size, std::size_t capacity);

namespace heed::fuzz {
namespace {

struct Target {
  std::string_view name;
  void (*run)(std::string_view input);
  // Mutation alone would seldom spell a tool's name and subcommand, so the catalog's examples are mixed in.
  bool takes_commands = false;
};

constexpr auto targets = std::to_array<Target>({
    {"analysis", whole_analysis, true},
    {"arguments", arguments, true},
    {"awk", awk_program},
    {"declaration", declaration},
    {"find", find_words},
    {"hosts", host_message},
    {"masker", masker},
    {"mcp", mcp_exchange},
    {"patch", patch_text},
    {"recipes", recipes},
    {"sed", sed_script},
    {"shell", shell_text},
});

const Target& chosen_target() {
  static const auto* const found =
      std::ranges::find(targets, os::variable("HEED_FUZZ_TARGET").value_or(""), &Target::name);
  require(found != targets.end(), "HEED_FUZZ_TARGET names a target");
  return *found;
}

std::string random_example(std::minstd_rand& random) {
  static const catalog::Catalog builtin;
  static const std::vector<catalog::Tool> tools = builtin.tools();
  const auto examples = catalog::examples_of(tools[random() % tools.size()]);
  return examples[random() % examples.size()].command;
}

std::size_t mutate(std::uint8_t* bytes, std::size_t size, std::size_t capacity, unsigned seed) {
  std::minstd_rand random(seed);
  if (!chosen_target().takes_commands || random() % 8 != 0) return LLVMFuzzerMutate(bytes, size, capacity);
  std::string input = random() % 2 == 0 ? "" : std::string(bytes, bytes + size) + "\n";
  input += random_example(random);
  input.resize(std::min(input.size(), capacity));
  std::ranges::copy(input, bytes);
  return input.size();
}

}  // namespace

void require(bool holds, std::string_view promise) {
  if (holds) return;
  std::fprintf(stderr, "ERROR: it is not true that %s\n", std::string(promise).c_str());
  std::abort();
}

std::string_view take_field(std::string_view& input, std::string_view separator) {
  const std::string_view field = input.substr(0, input.find(separator));
  input.remove_prefix(std::min(input.size(), field.size() + separator.size()));
  return field;
}

}  // namespace heed::fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  heed::fuzz::chosen_target().run({reinterpret_cast<const char*>(bytes), size});
  return 0;
}

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* bytes, std::size_t size, std::size_t capacity,
                                               unsigned seed) {
  return heed::fuzz::mutate(bytes, size, capacity, seed);
}

#include "analysis/analysis.hpp"

#include <algorithm>

#include "fuzz/targets.hpp"
#include "shell/parser.hpp"

namespace heed::fuzz {

// Shell text, judged in the working directory and never run.
void whole_analysis(std::string_view input) {
  constexpr int patience_milliseconds = 500;
  static const catalog::Catalog builtin;
  static const world::Places places = world::find_places(".").value();
  const Plan plan = analysis::analyse_command(
      input, {builtin, places, os::Deadline::after_milliseconds(patience_milliseconds)});
  require(!plan.effects.empty(), "a plan has an effect");
  const auto is_doubt = [](const Effect& effect) { return effect.danger.level >= Level::unknown; };
  require(std::ranges::any_of(plan.effects, is_doubt) || shell::parse(input).has_value(),
          "text that does not parse is not harmless");
}

}  // namespace heed::fuzz

#pragma once

#include <vector>

#include "catalog/catalog.hpp"
#include "catalog/declaration.hpp"
#include "effects/plan.hpp"
#include "os/files.hpp"
#include "world/places.hpp"

namespace heed::gate {

struct ExampleOutcome {
  bool as_expected = false;
  Tier tier = Tier::l1;
  Level level = Level::none;
  std::vector<Effect> effects;
};

// Judges declarations' examples under the default policy, in a throwaway copy of the sample workspace,
// which is trusted. It never executes one.
class ExampleRunner {
 public:
  // Replaces this process's environment for good, so that none of the user's settings reach the analysis
  // or the git that it calls.
  static Result<ExampleRunner> create();

  ExampleOutcome judge(const catalog::Catalog& catalog, const catalog::Example& example) const;

 private:
  ExampleRunner(os::ScratchDirectory scratch, world::Places places)
      : scratch_(std::move(scratch)), places_(std::move(places)) {}

  os::ScratchDirectory scratch_;
  world::Places places_;
};

}  // namespace heed::gate

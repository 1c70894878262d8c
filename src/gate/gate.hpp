#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "analysis/analysis.hpp"
#include "catalog/catalog.hpp"
#include "config/config.hpp"
#include "consent/request.hpp"
#include "effects/plan.hpp"
#include "ledger/ledger.hpp"
#include "policy/policy.hpp"
#include "protocol/report.hpp"
#include "world/places.hpp"

namespace heed::gate {

struct AdmitOptions {
  // Within a conversation, a repeated plan reuses its pending request, and spends its approved one.
  consent::Requester requester;
  // Spends nothing and admits nothing, but files a request where one is needed.
  bool dry_run = false;
  bool require_approval = false;
  // A token, or a prefix of one.
  std::optional<std::string> token;
  // The caller's half of a declaration; the person's "I agree" is needed too. A hook has no flag, so sets it.
  bool agree_declaration = false;
};

struct Admission {
  // Unless it may execute or was simulated, `report.error` says why not.
  Report report;
  bool may_execute = false;
  // The request that it waits on, or that it spent.
  std::optional<consent::Request> request;
  // To be applied in place of the call that it previews.
  std::shared_ptr<const SavedPlan> saved_plan;
  // `note_executed` has something to do once the plan has been executed.
  bool wants_ending = false;
  // Of registered tools, once a person has approved.
  std::vector<ToolToken> tool_tokens;
};

// The steps from an open request to execution, for a caller of `heed run`.
std::string how_to_proceed(const consent::Request& request, const config::Config& config);

// What measuring may look at: only files and git, or also clusters, databases and cloud accounts.
// A `hook` does so only briefly. With `planning`, a person has allowed Terraform to plan in an untrusted
// place.
enum class Reach { local, hook, remote, planning };

// The one path from a plan to a verdict, for every front end. Reports leave it masked.
class Gate {
 public:
  // Loads the configuration and the declarations that apply in `places`. Writes nothing.
  static Result<Gate> open(world::Places places);

  // For making plans. A front end sets the deadline, and what it knows of the agent.
  analysis::Context& context() { return context_; }
  const config::Config& config() const { return config_; }
  // With the declarations that may only tighten too.
  const catalog::Catalog& whole_catalog() const {
    return untrusted_catalog_ ? *untrusted_catalog_ : *catalog_;
  }
  ledger::Ledger& ledger() { return ledger_; }

  // Make every plan through these. Declarations that nobody has trusted may only tighten, so where there are
  // any, `analyse` is called with and without them.
  Plan plan(const std::function<Plan(const analysis::Context&)>& analyse, Reach reach = Reach::local) const;
  Plan plan_command(std::string_view shell_text, Reach reach = Reach::local) const;

  // Changes nothing, records nothing and issues no token. Above L1, `error` says what stands in the way.
  Report assess(const Plan& plan) const;

  // Decides, records, and files or spends a request. It never admits what it could not record, nor a
  // loss of which it could not keep the promised copy.
  // A harmless plan costs one append to the audit log.
  Admission admit(const Plan& plan, const AdmitOptions& options);
  // The same for `heed run`, which can apply a saved plan. Where planning needs approval, spending that
  // approval leads to a second request, for the plan.
  Admission admit_to_run(const std::function<Plan(Reach)>& measure, AdmitOptions options);
  // Holds, without a request, what a person should only be asked about once `heed run` has previewed it.
  // Empty for any other plan.
  std::optional<Report> leave_to_run(const Plan& plan, const consent::Requester& requester);

  // From now on it promises only the copies that a hook has time to keep.
  void serve_hook() { in_hook_ = true; }
  // Sets `report.undo_id`, and notes what the conversation is about to write. `admit` does this itself: it is
  // for a plan that a host may execute without asking heed again.
  Result<> prepare_for(const Plan& plan, const consent::Requester& requester, Admission& admission);

 private:
  Gate(config::Config config, std::unique_ptr<catalog::Catalog> catalog, world::Places places);

  // The workspace, or else the directory.
  const std::string& territory() const;
  void run_previews(Plan& plan, Reach reach) const;
  Admission decide_on(const Plan& plan, const AdmitOptions& options);
  // Why no copy could be kept, or nothing.
  std::string obstacle_to_keeping(const Plan& plan) const;
  std::string note_on_copy(const Plan& plan) const;
  policy::Decision judge(const Plan& plan) const;
  Report report_on(const Plan& plan, const policy::Decision& decision) const;
  std::string allowed_alternative(const Plan& plan, const policy::Decision& decision) const;

  config::Config config_;
  std::unique_ptr<catalog::Catalog> catalog_;
  // With the declarations that may only tighten as well, if there are any.
  std::unique_ptr<catalog::Catalog> untrusted_catalog_;
  ledger::Ledger ledger_;
  analysis::Context context_;
  bool in_hook_ = false;
};

}  // namespace heed::gate

#include <fmt/core.h>

#include <algorithm>

#include "gate/gate.hpp"
#include "gate/grants.hpp"
#include "gate/reporting.hpp"
#include "gate/review.hpp"
#include "gate/tool_tokens.hpp"
#include "ledger/denial_mark.hpp"
#include "policy/reviewers.hpp"
#include "protocol/question.hpp"
#include "secrets/secrets.hpp"

namespace heed::gate {
namespace {

using consent::Request;
using ledger::Event;

constexpr std::string_view forced_rule = "flag.require_approval";

bool awaits_answer(const Error& error) {
  return error.code == ErrorCode::confirmation_required || error.code == ErrorCode::declaration_required;
}

// One plan's way through the gate. Every path ends in a record.
struct Passage {
  const Plan& plan;
  const policy::Decision& decision;
  const AdmitOptions& options;
  const config::Config& config;
  ledger::Ledger& ledger;
  const std::string& territory;
  Admission admission;
  os::Deadline deadline;
  // Above 0 if the approval server decides.
  int reviewers = 0;

  Result<> decide() {
    const Tier tier = admission.report.tier;
    const bool stopped = policy::stops(tier, config) || options.require_approval || options.token;
    if (!stopped) return let_pass(tier == Tier::l1 ? Event::allowed : Event::audited);
    if (tier >= Tier::l3) return turn_away(tier == Tier::l3 ? Event::handed_off : Event::refused);
    reviewers = policy::reviewers_needed(plan, config);
    if (options.token) return redeem(*options.token);
    return reviewers > 0 ? hold_for_review() : hold();
  }

  Result<> record(Event event, const std::string& token, const std::string& note) const {
    const Report& report = admission.report;
    return ledger.record(
        {.event = event,
         .command = report.command,
         .directory = plan.directory,
         .requester = options.requester,
         .tier = report.tier,
         .level = report.danger.level,
         .rule = report.rule,
         .causes = event == Event::rejected ? std::vector<ledger::Cause>() : causes_of(plan, decision),
         .token = token,
         .note = note});
  }

  consent::Claim claim() const {
    return {fingerprint(plan), options.agree_declaration, config.approval.by == config::ApprovalBy::token,
            server(), reviewers};
  }

  std::string server() const { return reviewers > 0 ? config.approval.server.url : ""; }

  Result<> let_pass(Event event) {
    admission.report.error.reset();
    admission.report.handoff.reset();
    auto recorded = record(options.dry_run ? Event::simulated : event, {}, admission.report.question);
    admission.may_execute = recorded && !options.dry_run;
    return recorded;
  }

  Result<> release_tool_tokens() {
    admission.tool_tokens = tool_tokens_in(plan);
    return leave_tool_tokens(admission.tool_tokens, ledger.directory());
  }

  Result<> pass_on_grant(const std::string& id) {
    admission.report.error.reset();
    admission.report.alternative.clear();
    auto recorded =
        record(options.dry_run ? Event::simulated : Event::executed, id, "Under an `always` grant.");
    admission.may_execute = recorded && !options.dry_run;
    return admission.may_execute ? release_tool_tokens() : recorded;
  }

  // The refusal stands, and is the answer, even if it cannot be recorded.
  Result<> turn_away(Event event) const {
    record(event, {}, admission.report.error->message);
    if (admission.report.error->code != ErrorCode::no_such_command) {
      ledger::DenialMark(ledger.directory(), territory).set({});
    }
    return {};
  }

  void attach(Request request) {
    Report& report = admission.report;
    report.question = naming_request(report.question, request.token);
    report.confirm_token = request.token;
    report.expires_at = request.expires_at();
    if (!request.server.empty()) report.details.set("review", review_value(request));
    admission.request = std::move(request);
  }

  Result<Request> spend(const std::string& token, const consent::Claim& presented) const {
    if (reviewers > 0) {
      return Review::open(ledger, config, deadline).and_then([&](const Review& review) {
        return review.redeem(token, presented, options.dry_run);
      });
    }
    if (!options.dry_run) return ledger.spend(token, presented);
    return ledger.find(token).and_then([&](Request found) { return after_use(std::move(found), presented); });
  }

  Result<> redeem(const std::string& token) {
    const consent::Claim presented = claim();
    auto spent = spend(token, presented);
    Report& report = admission.report;
    if (spent) {
      report.error.reset();
      report.alternative.clear();
      report.question = spent->question;
      if (options.dry_run) return record(Event::simulated, spent->token, {});
      admission.request = std::move(*spent);
      admission.may_execute = true;
      return release_tool_tokens();
    }
    report.error = spent.error();
    report.error->message = secrets::mask(report.error->message);
    auto request = ledger.find(token);
    record(Event::rejected, request ? request->token : "", report.error->message);
    if (request && awaits_answer(*report.error) && request->fingerprint == presented.fingerprint) {
      if (report.question.empty()) report.question = question(report);
      attach(std::move(*request));
    }
    return {};
  }

  // The conversation's open request for this same plan, an approved one first.
  Result<std::optional<Request>> earlier_request() const {
    if (options.requester.conversation.empty()) return std::nullopt;
    auto open = ledger.open_requests(options.requester.conversation);
    if (!open) return fail(open.error());
    std::erase_if(*open, [&, same = fingerprint(plan)](const Request& request) {
      return request.fingerprint != same || request.requester.host != options.requester.host ||
             request.server != server() || request.reviewers < reviewers;
    });
    if (open->empty()) return std::nullopt;
    // Only the server knows which is approved, and a new one is filed only once the last is closed there.
    if (reviewers > 0) return std::move(open->back());
    return std::move(*std::ranges::max_element(*open, {}, &Request::state));
  }

  Result<Request> new_request() const {
    Report shown = admission.report;
    shown.error.reset();
    // A request goes to an approval server whole, and the content of files is not for it.
    if (!plan.diff.empty() && config.approval.server.url.empty()) shown.details.set("diff", plan.diff);
    return ledger.file({.fingerprint = fingerprint(plan),
                        .requester = options.requester,
                        .workspace = territory,
                        .directory = secrets::mask(plan.directory),
                        .command = shown.command,
                        .question = shown.question,
                        .declaration = shown.declaration,
                        .report = to_value(shown),
                        .pending_seconds = config.approval.pending_seconds,
                        .approved_seconds = config.approval.approved_seconds,
                        .server = server(),
                        .reviewers = reviewers});
  }

  Result<> hold() {
    auto earlier = earlier_request();
    if (!earlier) return fail(earlier.error());
    if (*earlier && (*earlier)->state == consent::State::approved && !options.dry_run) {
      const Admission before = admission;
      auto redeemed = redeem((*earlier)->token);
      // If a racing retry spent it first, this one starts afresh.
      if (admission.may_execute || admission.report.error->code != ErrorCode::token_used) return redeemed;
      admission = before;
      earlier->reset();
    }
    if (!options.require_approval) {
      const auto grant = grant_for(ledger, options.requester, to_value(admission.report), territory);
      if (grant) return pass_on_grant(*grant);
    }
    auto request = *earlier ? std::move(**earlier) : new_request();
    if (!request) return fail(request.error());
    return keep_waiting(std::move(*request));
  }

  Result<> hold_for_review() {
    using consent::State;
    const auto review = Review::open(ledger, config, deadline);
    if (!review) return fail(review.error());
    const auto earlier = earlier_request();
    if (!earlier) return fail(earlier.error());
    const auto follow = [&](const Request& request) { return review->follow(request); };
    auto reviewed = (*earlier ? **earlier : new_request()).and_then(follow);
    if (reviewed && *earlier &&
        (reviewed->request.state == State::used || reviewed->request.state == State::expired)) {
      reviewed = new_request().and_then(follow);
    }
    if (!reviewed) return fail(reviewed.error());
    const auto& [request, standing] = *reviewed;
    if (!request.is_open() || (request.state == State::approved && !options.dry_run))
      return redeem(request.token);
    auto held = keep_waiting(request);
    Report& report = admission.report;
    report.details.set("review", review_value(request, standing));
    if (report.error && !standing.trouble.empty()) {
      report.error->hint = fmt::format("The approval server {}. Nothing runs until it answers. {}",
                                       standing.trouble, report.error->hint);
    }
    return held;
  }

  Result<> keep_waiting(Request request) {
    auto recorded = record(Event::held, request.token, request.question);
    if (recorded && request.state == consent::State::pending && decision.overall.rule != forced_rule) {
      recorded = ledger::DenialMark(ledger.directory(), territory).set(request.token);
    }
    if (!recorded) return recorded;
    attach(std::move(request));
    Report& report = admission.report;
    report.error = {
        admission.request->confirmed ? ErrorCode::declaration_required : ErrorCode::confirmation_required,
        "confirmation required: " + report.question, how_to_proceed(*admission.request, config)};
    if (options.dry_run) report.error.reset();
    return {};
  }
};

}  // namespace

std::string how_to_proceed(const Request& request, const config::Config& config) {
  const std::string retry = fmt::format("run the same command with --confirm={}{}", request.token,
                                        request.declaration.empty() ? "" : " --agree-declaration");
  if (!request.server.empty() && request.state == consent::State::pending) {
    return fmt::format("{} must approve it at {} . To wait for that, {} --wait",
                       text::count_of(request.reviewers, "reviewer"), request.link(), retry);
  }
  if (config.approval.by == config::ApprovalBy::token) return "To go ahead, " + retry;
  if (request.state == consent::State::approved) return "A person has approved it, so " + retry;
  return fmt::format("A person answers with `heed approve {}`. Then {}", short_token(request.token), retry);
}

Admission Gate::decide_on(const Plan& plan, const AdmitOptions& options) {
  policy::Decision decision = judge(plan);
  if (options.require_approval && decision.overall.tier == Tier::l1) {
    decision.overall = {.tier = Tier::l2, .rule = std::string(forced_rule)};
  }
  Passage passage{
      plan, decision, options, config_, ledger_, territory(), {report_on(plan, decision)}, context_.deadline};
  passage.admission.report.dry_run = options.dry_run;
  if (auto decided = passage.decide(); !decided) {
    passage.admission.may_execute = false;
    passage.admission.report.error = decided.error();
  }
  return std::move(passage.admission);
}

}  // namespace heed::gate

#include "consent/conversation.hpp"

namespace heed::consent {
namespace {

constexpr std::int64_t conversation_version = 1;

Grant grant_from(const data::Value& value) {
  return {.id = value["id"].text(),
          .turn = value["turn"].text(),
          .granted_at = value["granted_at"].integer().value_or(0),
          .workspace = value["workspace"].text(),
          .tool = value["tool"].text(),
          .operation = value["operation"].text(),
          .object = value["object"].text(),
          .environment = value["environment"].text()};
}

}  // namespace

data::Value to_value(const Grant& grant) {
  return data::Value::object({{"id", grant.id},
                              {"turn", grant.turn},
                              {"granted_at", grant.granted_at},
                              {"workspace", grant.workspace},
                              {"tool", grant.tool},
                              {"operation", grant.operation},
                              {"object", grant.object},
                              {"environment", grant.environment}});
}

data::Value to_value(const Conversation& conversation) {
  data::Value value = data::Value::object({{"version", conversation_version}});
  // Most fields are usually empty, and every hook reads them all.
  const auto keep = [&](std::string_view key, data::Value field) {
    const bool empty = field.text().empty() && field.items().empty() && field.integer().value_or(0) == 0;
    if (!empty || field.is_true()) value.set(key, std::move(field));
  };
  data::Value dialogs;
  for (const Dialog& dialog : conversation.dialogs) {
    dialogs.push(data::Value::object({{"call", dialog.call}, {"token", dialog.token}}));
  }
  data::Value grants;
  for (const Grant& grant : conversation.grants) grants.push(to_value(grant));

  keep("host", conversation.requester.host);
  keep("id", conversation.requester.conversation);
  keep("anchor", conversation.anchor);
  keep("attended", conversation.attended);
  keep("turn", conversation.turn);
  keep("relayed", conversation.relayed);
  keep("approving_turn", conversation.approving_turn);
  keep("scheduled", conversation.scheduled);
  keep("gated_at", conversation.gated_at);
  keep("adopted", conversation.adopted);
  keep("dialogs", std::move(dialogs));
  keep("passed", conversation.last_pass.fingerprint);
  keep("passed_by", conversation.last_pass.hooks);
  keep("passed_at", conversation.last_pass.at);
  keep("grants", std::move(grants));
  return value;
}

Result<Conversation> conversation_from(const data::Value& value) {
  const auto version = value["version"].integer();
  if (!version) return fail(ErrorCode::internal, "it is damaged", "Delete it.");
  if (*version > conversation_version) {
    return fail(ErrorCode::bad_config, "a newer heed wrote it", "Upgrade heed.");
  }
  Conversation conversation{.requester = {value["host"].text(), value["id"].text()},
                            .anchor = value["anchor"].text(),
                            .attended = value["attended"].is_true(),
                            .turn = value["turn"].text(),
                            .relayed = value["relayed"].text(),
                            .approving_turn = value["approving_turn"].text(),
                            .scheduled = value["scheduled"].texts(),
                            .gated_at = value["gated_at"].integer().value_or(0),
                            .adopted = value["adopted"].texts(),
                            .last_pass = {value["passed"].text(), value["passed_by"].texts(),
                                          value["passed_at"].integer().value_or(0)}};
  for (const data::Value& dialog : value["dialogs"].items()) {
    conversation.dialogs.push_back({dialog["call"].text(), dialog["token"].text()});
  }
  for (const data::Value& grant : value["grants"].items()) conversation.grants.push_back(grant_from(grant));
  return conversation;
}

}  // namespace heed::consent

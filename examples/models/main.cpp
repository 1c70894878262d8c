// A registry of machine-learning models, with one operation of each kind that the SDK supports.
#include <string>
#include <vector>

#include "heed/sdk.hpp"
#include "registry.hpp"

namespace models {
namespace {

using namespace heed::sdk;
using heed::text::count_of;
using Rows = std::vector<Value>;

Rows read(const std::string& sql, std::initializer_list<std::string> parameters) {
  return Registry(Registry::Access::read).query(sql, parameters);
}

Rows write(const std::string& sql, std::initializer_list<std::string> parameters) {
  return Registry(Registry::Access::write).query(sql, parameters);
}

// The models whose id matches a pattern.
Rows matching(const Input& in, const std::string& pattern) {
  return read(
      "SELECT id, name, public, file_url, (SELECT count(*) FROM deployments d WHERE d.environment = ?1 AND "
      "d.model = m.id) AS deployments FROM models m WHERE environment = ?1 AND id GLOB ?2 ORDER BY id",
      {in.environment, pattern});
}

std::string id_of(const Value& row) { return std::to_string(row["id"].integer().value_or(0)); }
std::string title_of(const Value& model) {
  return "model " + id_of(model) + " (" + model["name"].text() + ")";
}

Result<> check_id(const Input& in) {
  const auto id = heed::text::to_integer(in["--id"]);
  if (id >= 0 && std::to_string(*id) == in["--id"]) return {};
  return fail(ErrorCode::usage, "--id takes a whole number, not \"" + in["--id"] + "\"");
}

auto no_such_model(const Input& in) {
  return fail(ErrorCode::usage, "there is no model " + in["--id"] + " in " + in.environment,
              "`models list` shows those there are.");
}

Result<Value> one_model(const Input& in) {
  if (auto checked = check_id(in); !checked) return fail(checked.error());
  const Rows found = matching(in, in["--id"]);
  if (found.empty()) return no_such_model(in);
  return found.front();
}

// The plan of an operation on one model.
auto on_model(const std::string& consequence) {
  return [consequence](const Input& in) {
    return one_model(in).map([&](const Value& model) { return Plan{title_of(model), consequence}; });
  };
}

Result<Plan> plan_create(const Input& in) {
  if (auto checked = check_id(in); !checked) return fail(checked.error());
  if (one_model(in))
    return fail(ErrorCode::usage, "model " + in["--id"] + " already exists in " + in.environment);
  return Plan{"model " + in["--id"] + " (" + in["--name"] + ")", "It starts private, and can be deleted."};
}

Result<Plan> plan_delete(const Input& in) {
  const Rows found = matching(in, in["--id"]);
  if (found.empty()) return no_such_model(in);
  const Rows deployments =
      read("SELECT id FROM deployments WHERE environment = ? AND model GLOB ? ORDER BY id",
           {in.environment, in["--id"]});
  const bool is_one = found.size() == 1;
  Plan plan{
      .object = is_one ? title_of(found[0]) : count_of(found.size(), "model") + " matching " + in["--id"],
      .consequence = std::string(is_one ? "The model and its " : "The models and their ") +
                     count_of(deployments.size(), "deployment") + " cannot be recovered.",
      .count = found.size() + deployments.size(),
      .types = {"model", "deployment"},
      .cascade = true};
  for (const Value& model : found) plan.sample.push_back(title_of(model));
  for (const Value& deployment : deployments) plan.sample.push_back("deployment " + id_of(deployment));
  return plan;
}

Result<Plan> plan_download(const Input& in) {
  return one_model(in).map([](const Value& model) {
    if (!model["public"].is_true()) return Plan{title_of(model), "It shows where the model's file is."};
    return Plan{
        .object = title_of(model), .consequence = "A public model cannot be downloaded.", .tier = Tier::l4};
  });
}

void add_everyday_operations(Tool& tool, const Option& id) {
  tool.add({.name = "list",
            .summary = "Lists the models.",
            .tier = Tier::l1,
            .level = Level::none,
            .apply = [](const Input& in) { return Value::array(matching(in, "*")); }});
  tool.add(
      {.name = "create",
       .summary = "Adds a private model.",
       .tier = Tier::l1,
       .level = Level::reversible,
       .options = {id, {"--name", "What to call it"}},
       .example = "--id 1 --name gestures",
       .plan = plan_create,
       .apply = [](const Input& in) {
         write(
             "INSERT INTO models VALUES (?1, ?2, ?3, 0, 'https://models.example/files/' || ?2 || '.tflite')",
             {in.environment, in["--id"], in["--name"]});
         return one_model(in);
       }});
  tool.add({.name = "deploy",
            .summary = "Assigns a model to a device.",
            .tier = Tier::l1,
            .level = Level::reversible,
            .options = {id, {"--device", "The device's name; `default` if absent", Option::Kind::optional}},
            .plan = on_model("It adds a deployment, and replaces none."),
            .apply = [](const Input& in) {
              return write(
                         "INSERT INTO deployments (environment, model, device) VALUES (?, ?, ?) RETURNING *",
                         {in.environment, in["--id"], in.has("--device") ? in["--device"] : "default"})
                  .at(0);
            }});
  tool.add({.name = "download",
            .summary = "Gives the address of a private model's file.",
            .tier = Tier::l1,
            .level = Level::none,
            .options = {id},
            .plan = plan_download,
            .apply = one_model});
  tool.add({.name = "key show",
            .summary = "Shows the environment's API key, masked. The first use makes one.",
            .tier = Tier::l1,
            .level = Level::none,
            .apply = [](const Input& in) {
              write("INSERT OR IGNORE INTO keys VALUES (?, 'sk-' || lower(hex(randomblob(24))))",
                    {in.environment});
              return read("SELECT * FROM keys WHERE environment = ?", {in.environment}).at(0);
            }});
}

void add_guarded_operations(Tool& tool, const Option& id) {
  tool.add({.name = "delete",
            .summary = "Deletes models, with their deployments.",
            .tier = Tier::l2,
            .level = Level::irreversible,
            .options = {{"--id", "The model's id, or a pattern such as '63*'"}},
            .plan = plan_delete,
            .apply = [](const Input& in) {
              return Value::array(
                  write("DELETE FROM models WHERE environment = ? AND id GLOB ? RETURNING id, name",
                        {in.environment, in["--id"]}));
            }});
  tool.add(
      {.name = "publish",
       .summary = "Makes a model public.",
       .tier = Tier::l2,
       .level = Level::irreversible,
       .options = {id},
       .declaration = "I hold the rights to this model and its training data, and allow anyone to use it.",
       .plan = on_model("Anyone can then use it, and that cannot be taken back."),
       .apply = [](const Input& in) {
         write("UPDATE models SET public = 1 WHERE environment = ? AND id = ?", {in.environment, in["--id"]});
         return one_model(in);
       }});
  const Option any_id{id.name, id.help, Option::Kind::optional};
  const auto named = [](const Input& in) { return in.has("--id") ? "model " + in["--id"] : "a model"; };
  tool.add({.name = "flash",
            .summary = "Writes a model to a device over USB.",
            .tier = Tier::l3,
            .options = {any_id},
            .plan = [=](const Input& in) -> Result<Plan> {
              if (auto checked = check_id(in); in.has("--id") && !checked) return fail(checked.error());
              return Plan{.object = named(in),
                          .consequence = "A person must plug the device in and pick its port.",
                          .link = "https://models.example/flash/" + in["--id"]};
            }});
  tool.add(
      {.name = "review",
       .summary = "Accepts a model into the public library.",
       .tier = Tier::l4,
       .options = {any_id},
       .plan = [=](const Input& in) { return Plan{named(in), "Only an administrator can review models."}; }});
}

}  // namespace
}  // namespace models

int main(int argc, char** argv) {
  using namespace heed::sdk;
  Tool tool{.name = "models",
            .version = "1.0",
            .summary = "Keeps a registry of machine-learning models.",
            .environment = "Global",
            .masked = {"key"},
            .omitted = {{"file_url", [](const Value& model) { return model["public"].is_true(); }}}};
  const Option id{"--id", "The model's id"};
  models::add_everyday_operations(tool, id);
  models::add_guarded_operations(tool, id);
  return tool.run(argc, argv);
}

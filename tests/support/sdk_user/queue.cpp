// A tool that already has a CLI11 application, and gives the SDK one of its subcommands.
#include <heed/cli11.hpp>

int main(int argc, char** argv) {
  using namespace heed::sdk;
  CLI::App app;
  app.add_subcommand("ping")->callback([] { std::puts("pong"); });

  Tool tool{.name = "queue", .masked = {"pin"}, .token_seconds = 1};
  tool.add({.name = "purge",
            // Too low for a loss, so the SDK raises it.
            .tier = Tier::l1,
            .level = Level::irreversible,
            .options = {{"--pin", "The queue's PIN", Option::Kind::optional}},
            .plan = [](const Input&) { return Plan{"the queue", "Its jobs are lost."}; },
            .apply = [](const Input& in) { return Value::object({{"pin", in["--pin"]}}); }});
  return Binding(tool, app).run(argc, argv).value_or(0);
}

#include "data/json.hpp"
#include "fuzz/targets.hpp"
#include "mcp/messages.hpp"
#include "mcp/session.hpp"
#include "mcp/skim.hpp"

namespace heed::fuzz {
namespace {

mcp::Doorman open_doorman(bool trust_annotations) {
  auto doorman =
      mcp::Doorman::open({.command = {"notes"}, .name = "notes", .trust_annotations = trust_annotations});
  require(doorman.has_value(), "the gate opens");
  return std::move(*doorman);
}

bool calls_a_tool(const data::Value& message) {
  return message["method"].text() == "tools/call" || std::ranges::any_of(message.items(), calls_a_tool);
}

void check_shortcut(std::string_view line) {
  auto message = data::parse_json(line);
  if (!message || !mcp::is_plain_answer(line, "heed-n")) return;
  require(!mcp::mask_message(*message), "an answer that goes on unparsed has nothing to mask");
  require(message->find("method") == nullptr, "an answer that goes on unparsed is no request");
}

}  // namespace

// Lines of one connection. The server's start with `<`, and a `!` in front of all trusts its annotations.
void mcp_exchange(std::string_view input) {
  static mcp::Doorman wary = open_doorman(false);
  static mcp::Doorman trusting = open_doorman(true);
  const bool trusts = input.starts_with('!');
  input.remove_prefix(trusts ? 1 : 0);
  const bool may_pass = trusts || text::contains(input, "accept") || text::contains(input, "\\u");
  mcp::Doorman& doorman = trusts ? trusting : wary;
  doorman.forget_reads();

  mcp::Session session(doorman, "n");
  while (!input.empty()) {
    const std::string_view line = take_field(input, "\n");
    if (line.starts_with('<')) {
      check_shortcut(line.substr(1));
      session.from_server(line.substr(1));
    } else {
      session.from_client(std::string(line));
    }
    doorman.catch_up();
  }
  session.end_listing();

  for (std::string_view sent = session.to_server; !sent.empty();) {
    const auto message = data::parse_json(take_field(sent, "\n"));
    require(message.has_value(), "the server gets only JSON");
    require(may_pass || !calls_a_tool(*message), "no call reaches the server without an accepted form");
  }
}

}  // namespace heed::fuzz

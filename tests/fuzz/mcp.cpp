#include "data/json.hpp"
#include "fuzz/targets.hpp"
#include "mcp/messages.hpp"
#include "mcp/plain_answer.hpp"
#include "mcp/plain_call.hpp"
#include "mcp/session.hpp"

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

void check_plain_call(std::string_view line) {
  const auto tool = mcp::tool_of_plain_call(line);
  if (!tool) return;
  const auto message = data::parse_json(line);
  require(message && mcp::is_unambiguous(*message) && !text::contains(line, "\r"),
          "a call that goes on unparsed has one reading");
  const data::Value& params = (*message)["params"];
  require((*message)["method"].text() == "tools/call" && params["name"].text() == *tool,
          "the parser finds the same call");
  require(params.find("arguments") == nullptr || params["arguments"].is_object(),
          "its arguments are an object");
  require(params["_meta"].find("heed/confirm") == nullptr && params.find("requestState") == nullptr,
          "it holds nothing for heed");
}

void check_plain_answer(std::string_view line) {
  auto message = data::parse_json(line);
  std::string spare;
  if (!message || !mcp::is_plain_answer(line, "heed-n", spare)) return;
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
  std::string sent;
  while (!input.empty()) {
    const std::string_view line = take_field(input, "\n");
    if (line.starts_with('<')) {
      check_plain_answer(line.substr(1));
      if (!session.waves_answer_through(line.substr(1))) session.from_server(line.substr(1));
    } else {
      check_plain_call(line);
      if (session.waves_call_through(line)) {
        sent.append(line).push_back('\n');
      } else {
        session.from_client(std::string(line));
      }
    }
    sent += std::exchange(session.to_server, {});
    session.to_client.clear();
    doorman.catch_up();
  }
  session.end_listing();
  sent += session.to_server;

  for (std::string_view rest = sent; !rest.empty();) {
    const auto message = data::parse_json(take_field(rest, "\n"));
    require(message.has_value(), "the server gets only JSON");
    require(may_pass || !calls_a_tool(*message), "no call reaches the server without an accepted form");
  }
}

}  // namespace heed::fuzz

#include "mcp/proxy.hpp"

#include <fmt/core.h>

#include "base/digest.hpp"
#include "base/limits.hpp"
#include "data/json.hpp"
#include "mcp/messages.hpp"
#include "mcp/session.hpp"
#include "os/machine.hpp"
#include "os/relay.hpp"

namespace heed::mcp {
namespace {

using Side = os::Relay::Side;

// Cuts one side's bytes into lines, and holds no more than the limit of one.
struct Framer {
  Side side;
  std::string line;
  bool too_long = false;

  // No bytes mean the end, which also ends a last line.
  void feed(std::string_view bytes, Session& session) {
    if (bytes.empty() && (too_long || !line.empty())) deliver(line, session);
    while (!bytes.empty()) {
      const std::size_t end = std::min(bytes.find('\n'), bytes.size());
      too_long = too_long || line.size() + end > limits::message_bytes;
      const bool is_whole = line.empty() && end < bytes.size();
      if (!too_long && !is_whole) line.append(bytes.substr(0, end));
      if (end == bytes.size()) return;
      deliver(is_whole ? bytes.substr(0, end) : line, session);
      bytes.remove_prefix(end + 1);
    }
  }

  void deliver(std::string_view message, Session& session) {
    if (std::exchange(too_long, false)) {
      const std::string why =
          fmt::format("a message from the {} passes the limit of {} MiB",
                      side == Side::parent ? "client" : "server", limits::message_bytes >> 20);
      session.to_client += data::to_json(error_message({}, invalid_request, why)) + "\n";
    } else if (side == Side::parent) {
      session.from_client(std::string(message));
    } else {
      session.from_server(message);
    }
    line.clear();
  }
};

}  // namespace

Result<int> serve(Server server) {
  const auto nonce = os::random_bytes(8).map(to_hex);
  if (!nonce) return fail(nonce.error());
  auto doorman = Doorman::open(std::move(server));
  if (!doorman) return fail(doorman.error());
  auto relay = os::Relay::start(doorman->server().command);
  if (!relay) return fail(relay.error());

  Session session(*doorman, *nonce);
  Framer client_lines{Side::parent};
  Framer server_lines{Side::child};
  bool client_ended = false;
  bool server_ended = false;
  while (!server_ended) {
    const auto arrival = relay->receive(session.is_listing() ? session.listing_deadline() : os::Deadline());
    if (arrival) {
      const bool from_client = arrival->from == Side::parent;
      (from_client ? client_lines : server_lines).feed(arrival->bytes, session);
      if (arrival->bytes.empty()) (from_client ? client_ended : server_ended) = true;
    } else {
      session.end_listing();
    }
    relay->send(Side::child, session.to_server);
    relay->send(Side::parent, session.to_client);
    session.to_server.clear();
    session.to_client.clear();
    doorman->catch_up();
    if (client_ended && !session.is_listing()) relay->end_child_input();
  }
  return relay->finish();
}

}  // namespace heed::mcp

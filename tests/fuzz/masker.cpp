#include <random>

#include "fuzz/targets.hpp"
#include "secrets/secrets.hpp"

namespace heed::fuzz {
namespace {

// A backslash and `+` repeat the byte before them, so that short inputs reach past the masker's window.
std::string stretched(std::string_view input) {
  constexpr std::size_t repeats = 500;
  constexpr std::size_t longest = 6000;
  std::string text(take_field(input, "\\+"));
  while (!input.empty() && !text.empty() && text.size() < longest) {
    text.append(repeats, text.back());
    text += take_field(input, "\\+");
  }
  return text;
}

std::string masked_in_chunks(std::string_view text, std::size_t largest) {
  std::minstd_rand random(text.size());
  secrets::StreamMasker stream;
  std::string output;
  while (!text.empty()) {
    const std::string_view chunk = text.substr(0, 1 + random() % largest);
    stream.feed(chunk, output);
    text.remove_prefix(chunk.size());
  }
  stream.finish(output);
  return output;
}

}  // namespace

void masker(std::string_view input) {
  const std::string text = stretched(input);
  const std::string command = secrets::mask(text);
  require(secrets::mask(command) == command, "masking a command twice equals masking it once");
  const std::string once = secrets::mask_output(text);
  require(secrets::mask_output(once) == once, "masking output twice equals masking it once");
  require(masked_in_chunks(text, 2 + text.size() / 16) == once, "chunking changes nothing");
  secrets::find_key(text);
}

}  // namespace heed::fuzz

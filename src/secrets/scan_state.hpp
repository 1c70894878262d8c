#pragma once

#include <cstddef>
#include <cstdint>

namespace heed::secrets {

// The bytes that a secret is made of. None of them is shell syntax.
enum class Alphabet : std::uint8_t {
  none,
  alphanumeric,
  // With `-` and `_`.
  url_safe,
  // With `-`, `_` and `.`.
  dotted,
  base64,
  // Whatever can stand in an unquoted value.
  word,
};

// All that a scan remembers from one position to the next.
struct ScanState {
  // Of the secret being dropped, which may be of any length.
  Alphabet dropping = Alphabet::none;
  // Within a private key block: how many more bytes may pass without key material before it counts as ended.
  std::size_t block_patience = 0;
  // No other word has come since the block's header or its latest key material.
  bool block_unbroken = false;
};

}  // namespace heed::secrets

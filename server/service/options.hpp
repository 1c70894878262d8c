#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "base/result.hpp"
#include "server/http/message.hpp"

namespace heed::server {

struct Options {
  bool help = false;
  bool version = false;
  bool invite_admin = false;
  bool behind_proxy = false;
  Endpoint listen;
  // Exactly one of these two is set.
  std::string data_directory;
  std::string database_url;
  std::optional<Url> public_url;
  std::string tls_certificate;
  std::string tls_key;
  // Empty to keep it in the database.
  std::string signing_key;
  std::optional<Url> webhook;
  std::string webhook_secret;
  std::int64_t workers = 8;
  std::int64_t rate_limit = 6000;
  std::int64_t sign_in_limit = 30;
};

// From the words after the program's name, the environment, and the files that hold secrets.
Result<Options> read_options(std::span<const char* const> words);
std::string help_text();

}  // namespace heed::server

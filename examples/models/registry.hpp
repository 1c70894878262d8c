#pragma once

#include <initializer_list>
#include <memory>
#include <string>
#include <vector>

#include "heed/sdk.hpp"

struct sqlite3;

namespace models {

using heed::sdk::Value;

// The SQLite file under $XDG_DATA_HOME. Its failures are exceptions, which the SDK reports.
class Registry {
 public:
  // Reading creates nothing: an absent file reads as an empty registry.
  enum class Access { read, write };
  explicit Registry(Access access);

  // Runs one statement. Each row is an object, by column name; a column of type BOOLEAN is true or false.
  std::vector<Value> query(const std::string& sql, std::initializer_list<std::string> parameters = {});

 private:
  void check(bool succeeded) const;

  std::unique_ptr<sqlite3, int (*)(sqlite3*)> connection_;
};

}  // namespace models

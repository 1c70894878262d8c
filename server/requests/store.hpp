#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "consent/store.hpp"
#include "server/requests/filing.hpp"
#include "server/sql/sql.hpp"

namespace heed::server {

struct Summary {
  std::int64_t pending = 0;
  // Differs after any request has changed. Every instance computes the same one.
  std::string cursor;
};

// The `requests` table, which the rules of consent work on as they do on the local ledger.
class RequestStore : public consent::Store {
 public:
  explicit RequestStore(Sql& sql) : sql_(sql) {}

  // False if its id is taken.
  bool file(const Filed& filed, const data::Value& report);
  // By its whole id, and marked as expired if its time is up.
  Result<Filed> load(const std::string& id, std::int64_t now);
  // Begins a transaction, and keeps other changes to the request out until it ends.
  void lock(const std::string& id);
  // Stores what `after_decision` made of a locked request.
  void record_decision(const Filed& filed);

  void expire_overdue(std::int64_t now);
  Summary summary();

  Result<> add(const consent::Request& request) override;
  Result<bool> replace(const consent::Request& next) override;
  // The server knows a request only by its whole id.
  Result<std::vector<consent::Request>> with_prefix(std::string_view prefix) override;
  Result<std::vector<consent::Request>> open_requests(std::string_view conversation) override;

 private:
  data::Value insert(const Filed& filed);
  Result<std::vector<consent::Request>> records(const std::string& condition, const Parameters& parameters);

  Sql& sql_;
};

inline tl::unexpected<Error> no_such_request() {
  return fail(ErrorCode::token_unknown, "the server has no such request");
}

// From a whole row of the table.
Result<Filed> filed_from(const data::Value& row);

}  // namespace heed::server

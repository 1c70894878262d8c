#pragma once

#include "server/requests/filing.hpp"
#include "server/service/service.hpp"

namespace heed::server {

// Call it in the transaction that files the request, so that a crash loses neither or both.
void queue_announcement(const Service& service, Sql& sql, const Filed& filed);

// Sends those that are due. Any instance may: each claims a delivery before it tries.
void deliver_announcements(Service& service, Sql& sql);

}  // namespace heed::server

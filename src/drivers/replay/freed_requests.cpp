#include "drivers/replay/freed_requests.hpp"

namespace tutti::drivers {

void FreedRequests::keep(Pending request, const trace::action::Free& how) {
  Orphan& orphan = orphans_.emplace_front(*this, std::move(request));
  orphan.place = orphans_.begin();
  orphan.number = next_number_++;
  orphan.buffer = how.buffer;
  if (how.sending) sends_.insert({{0, orphan.number}, {orphan.buffer, orphan.number}});
  if (!port_.watch({&orphan.request.id, 1}, orphan.token())) finish(orphan);
}

kernel::RequestId FreedRequests::start_drain(std::int64_t buffer) {
  const kernel::RequestId request = port_.open();
  drains_.push_back({buffer, next_number_, request});
  end_drains();
  return request;
}

std::uint64_t FreedRequests::oldest_in(std::int64_t buffer) const {
  const auto first = sends_.lower_bound({buffer, 0});
  return first != sends_.end() && first->first == buffer ? first->second : next_number_;
}

void FreedRequests::finish(Orphan& orphan) {
  port_.release(orphan.request.id);
  sends_.erase({0, orphan.number});
  sends_.erase({orphan.buffer, orphan.number});
  orphans_.erase(orphan.place);
  end_drains();
}

void FreedRequests::end_drains() {
  std::erase_if(drains_, [&](const Drain& drain) {
    if (oldest_in(drain.buffer) < drain.until) return false;
    port_.close(drain.request);
    return true;
  });
}

}  // namespace tutti::drivers

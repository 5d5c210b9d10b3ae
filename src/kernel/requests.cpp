#include "kernel/requests.hpp"

#include <algorithm>

namespace tutti::kernel {

void Requests::complete(RequestId id) {
  Request& request = (*this)[id];
  request.complete = true;
  if (!observers_.empty()) [[unlikely]]
    tell_completion(id);
  const Turn* const turn = watcher(request);
  if (!request.released && !request.on_gpus && !(turn && ProgressTask::is_on_gpu(turn->token)))
    spins_.tell_news(request.owner);
  if (turn) {
    Watch& watch = watches_[request.watch];
    if (watch.missing > 0 && --watch.missing == 0) agenda_.make_ready(watch.turn);
    detach(request);
  }
  free_if_spent(id);
}

void Requests::tell_completion(RequestId id) const {
  const Request& request = (*this)[id];
  const bool is_last = request.watch != Request::unwatched && watches_[request.watch].missing == 1;
  observers_.tell(&Observer::completed, id, is_last ? watcher(request) : nullptr);
}

bool Requests::watch_all(std::span<const RequestId> ids, Turn turn) {
  const std::uint32_t watch = watches_.acquire();
  constexpr std::size_t few = 4;
  if (ids.size() > few && are_many()) {
    for (const RequestId id : ids.first(std::min<std::size_t>(ids.size(), 256)))
      prefetch((*this)[id]);
  }
  std::size_t pending = 0;
  for (const RequestId id : ids) {
    Request& request = (*this)[id];
    if (request.complete || request.watch == watch) continue;
    request.watch = watch;
    ++pending;
  }
  watches_[watch] = {turn, pending, pending};
  if (pending == 0) watches_.release(watch);
  return pending > 0;
}

void Requests::watch_any(std::span<const RequestId> ids, Turn turn) {
  watch_all(ids, turn);
  watches_[(*this)[ids.front()].watch].missing = 1;
}

void Requests::unwatch(std::span<const RequestId> ids) {
  for (const RequestId id : ids) {
    Request& request = (*this)[id];
    if (request.watch != Request::unwatched) detach(request);
  }
}

void Requests::detach(Request& request) {
  if (--watches_[request.watch].watching == 0) watches_.release(request.watch);
  request.watch = Request::unwatched;
}

std::vector<RequestId> Requests::in_use() const {
  std::vector<RequestId> ids;
  for (std::uint32_t index = 0; index < requests_.extent(); ++index) {
    if (!requests_[index].is_spent()) ids.push_back(RequestId{index});
  }
  return ids;
}

}  // namespace tutti::kernel

#include "kernel/matcher.hpp"

namespace tutti::kernel {
namespace {

constexpr unsigned wild_source = 1;
constexpr unsigned wild_tag = 2;

unsigned shape_of(Envelope pattern) {
  return (pattern.source == any_source ? wild_source : 0) | (pattern.tag == any_tag ? wild_tag : 0);
}

// The one pattern of this shape that the envelope fits.
Envelope in_shape(Envelope envelope, unsigned shape) {
  if (shape & wild_source) envelope.source = any_source;
  if (shape & wild_tag) envelope.tag = any_tag;
  return envelope;
}

bool fits(Envelope envelope, Envelope pattern) {
  return envelope.context == pattern.context &&
         (pattern.source == envelope.source || pattern.source == any_source) &&
         (pattern.tag == envelope.tag || pattern.tag == any_tag);
}

bool has_shape(std::uint8_t set, unsigned shape) {
  return (set >> shape & 1) != 0;
}

}  // namespace

Matcher::Queue& Matcher::queue_of(const Request& request) {
  Mailbox& mailbox = mailboxes_[request.mailbox];
  return request.kind == RequestKind::send ? mailbox.sends : mailbox.receives;
}

auto Matcher::links_of() {
  return [this](RequestId id) -> ListLinks& { return requests_[id].queue; };
}

// Gives nothing if the front of the queue does not decide it.
std::optional<RequestId> Matcher::look_at_front(const Queue& queue, auto fits) const {
  const int front = queue.indexed == 0 ? 12 : 1;
  RequestId id = queue.list.first();
  for (int looked = 0; id != no_request; ++looked) {
    if (looked == front) return std::nullopt;
    const Request& request = requests_[id];
    if (fits(request.envelope)) break;
    id = request.queue.next;
  }
  return id;
}

RequestId Matcher::find_send(Rank mailbox, Envelope pattern) {
  Queue& queue = mailboxes_[mailbox].sends;
  const auto wanted = [pattern](Envelope envelope) { return fits(envelope, pattern); };
  if (const std::optional<RequestId> found = look_at_front(queue, wanted)) return *found;

  const unsigned shape = shape_of(pattern);
  if (!has_shape(queue.indexed, shape)) {
    queue.indexed |= 1 << shape;
    for (RequestId id = queue.list.first(); id != no_request; id = requests_[id].queue.next)
      sends_[shape].append(mailbox, in_shape(requests_[id].envelope, shape), id);
  }
  return sends_[shape].first(mailbox, pattern);
}

RequestId Matcher::find_receive(Rank mailbox, Envelope envelope) {
  Queue& queue = mailboxes_[mailbox].receives;
  const auto wants = [envelope](Envelope pattern) { return fits(envelope, pattern); };
  if (const std::optional<RequestId> found = look_at_front(queue, wants)) return *found;

  if (queue.indexed == 0) {
    for (RequestId id = queue.list.first(); id != no_request; id = requests_[id].queue.next)
      index_receive(queue, id);
  }
  RequestId oldest = no_request;
  for (unsigned shape = 0; shape < shapes; ++shape) {
    if (has_shape(queue.indexed, shape))
      oldest = receives_.older(oldest, receives_.first(mailbox, in_shape(envelope, shape)));
  }
  return oldest;
}

std::vector<std::int32_t> Matcher::some_sources(Rank mailbox, Envelope pattern) const {
  constexpr int most_looks = 64;
  std::vector<std::int32_t> sources;
  RequestId id = mailboxes_[mailbox].sends.list.first();
  for (int looked = 0; id != no_request && looked < most_looks; ++looked) {
    const Request& send = requests_[id];
    if (fits(send.envelope, pattern)) sources.push_back(send.envelope.source);
    id = send.queue.next;
  }
  return sources;
}

std::vector<RequestId> Matcher::sends_to(Rank mailbox) const {
  std::vector<RequestId> sends;
  for (RequestId id = mailboxes_[mailbox].sends.list.first(); id != no_request;
       id = requests_[id].queue.next)
    sends.push_back(id);
  return sends;
}

void Matcher::index_receive(Queue& queue, RequestId id) {
  const Request& request = requests_[id];
  queue.indexed |= 1 << shape_of(request.envelope);
  receives_.append(request.mailbox, request.envelope, id);
}

void Matcher::add(RequestId id) {
  Request& request = requests_[id];
  Queue& queue = queue_of(request);
  request.queued = true;
  queue.list.append(id, links_of());
  if (queue.indexed == 0) return;

  if (request.kind == RequestKind::receive) return index_receive(queue, id);
  for (unsigned shape = 0; shape < shapes; ++shape) {
    if (has_shape(queue.indexed, shape))
      sends_[shape].append(request.mailbox, in_shape(request.envelope, shape), id);
  }
}

void Matcher::remove(RequestId id) {
  Request& request = requests_[id];
  Queue& queue = queue_of(request);
  request.queued = false;
  queue.list.remove(id, links_of());
  if (queue.indexed == 0) return;

  if (request.kind == RequestKind::receive) {
    receives_.remove(request.mailbox, request.envelope, id);
  } else {
    for (unsigned shape = 0; shape < shapes; ++shape) {
      if (has_shape(queue.indexed, shape))
        sends_[shape].remove(request.mailbox, in_shape(request.envelope, shape), id);
    }
  }
  if (queue.list.empty()) queue.indexed = 0;
}

}  // namespace tutti::kernel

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

std::uint32_t hash_of(Rank mailbox, Envelope key) {
  constexpr std::uint64_t odd = 0xD6E8FEB86659FD93;
  const std::uint64_t channel = std::uint64_t{key.context} << 32 | static_cast<unsigned>(key.tag);
  return KeyedQueues::hash(channel * odd + static_cast<unsigned>(mailbox), key.source);
}

}  // namespace

auto Matcher::is_filed_under(Rank mailbox, Envelope key, unsigned shape) const {
  return [=, this](KeyedQueues::Id id) {
    const Request& request = requests_[RequestId{id}];
    return request.mailbox == mailbox && in_shape(request.envelope, shape) == key;
  };
}

RequestId Matcher::first_in(const KeyedQueues& index, Rank mailbox, Envelope key,
                            unsigned shape) const {
  return RequestId{index.first(hash_of(mailbox, key), is_filed_under(mailbox, key, shape))};
}

void Matcher::file_in(KeyedQueues& index, RequestId id, unsigned shape) {
  const Request& request = requests_[id];
  const Envelope key = in_shape(request.envelope, shape);
  index.append(static_cast<KeyedQueues::Id>(id), hash_of(request.mailbox, key),
               is_filed_under(request.mailbox, key, shape));
}

void Matcher::prefetch_queue(const Request& send) const {
  prefetch(mailboxes_[send.mailbox]);
  receives_.prefetch_bucket(hash_of(send.mailbox, send.envelope));
}

RequestId Matcher::prefetch_receive(const Request& send) const {
  const Queue& queue = mailboxes_[send.mailbox].receives;
  const RequestId id =
      queue.indexed == 0
          ? queue.list.first()
          : RequestId{receives_.prefetch_first(hash_of(send.mailbox, send.envelope))};
  if (id != no_request) prefetch(requests_[id]);
  return id;
}

Matcher::Queue& Matcher::queue_of(const Request& request) {
  Mailbox& mailbox = mailboxes_[request.mailbox];
  return request.kind == RequestKind::send ? mailbox.sends : mailbox.receives;
}

auto Matcher::links_of() {
  return [this](RequestId id) -> ListLinks& { return requests_[id].queue; };
}

// Gives nothing if the front of the queue does not decide it.
std::optional<RequestId> Matcher::look_at_front(const Queue& queue, auto fits) const {
  if (queue.indexed != 0) return std::nullopt;
  constexpr int front = 12;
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
      file_in(sends_[shape], id, shape);
  }
  return first_in(sends_[shape], mailbox, pattern, shape);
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
    if (!has_shape(queue.indexed, shape)) continue;
    const RequestId id = first_in(receives_, mailbox, in_shape(envelope, shape), 0);
    if (id == no_request) continue;
    if (oldest == no_request || requests_[id].place < requests_[oldest].place) oldest = id;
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
  Request& request = requests_[id];
  queue.indexed |= 1 << shape_of(request.envelope);
  request.place = indexed_receives_++;
  file_in(receives_, id, 0);
}

void Matcher::add(RequestId id) {
  Request& request = requests_[id];
  Queue& queue = queue_of(request);
  request.queued = true;
  queue.list.append(id, links_of());
  if (queue.indexed == 0) return;

  if (request.kind == RequestKind::receive) return index_receive(queue, id);
  for (unsigned shape = 0; shape < shapes; ++shape) {
    if (has_shape(queue.indexed, shape)) file_in(sends_[shape], id, shape);
  }
}

void Matcher::remove(RequestId id) {
  Request& request = requests_[id];
  Queue& queue = queue_of(request);
  request.queued = false;
  queue.list.remove(id, links_of());
  if (queue.indexed == 0) return;

  if (request.kind == RequestKind::receive) {
    receives_.remove(static_cast<KeyedQueues::Id>(id));
  } else {
    for (unsigned shape = 0; shape < shapes; ++shape) {
      if (has_shape(queue.indexed, shape)) sends_[shape].remove(static_cast<KeyedQueues::Id>(id));
    }
  }
  if (queue.list.empty()) queue.indexed = 0;
}

}  // namespace tutti::kernel

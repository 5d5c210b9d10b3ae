// A reader pairs sends with receives in the order in which they were posted, as MPI does. MpiRecv
// says that a receive was posted where it ends, so any other needs the records of a request.

#include "observe/traces/dated/otf2_program/events.hpp"

#include <optional>
#include <unordered_map>

namespace tutti::observe::otf2 {
namespace {

enum class Form : std::uint8_t {
  blocking,
  request,
  cancelled,  // a request; an eager send is complete before it is cancelled
  hidden,     // a receive of MPI's own
};

bool starts_request(const Record& record) {
  return record.kind == Event::send || record.kind == Event::receive;
}

bool ends_request(const Record& record, Form form) {
  if (form == Form::cancelled) return record.kind == Event::cancellation;
  return record.kind == Event::arrival || record.kind == Event::completion;
}

bool gives_requests(const Draft::Region& region) {
  const std::string_view name = region.name;
  return region.kind == State::call && (name.starts_with("MPI_I") || name.starts_with("MPI_Start"));
}

// For each of the rank's sends and receives, in the order of their starts.
std::vector<Form> find_forms(const Draft& draft, kernel::Rank rank) {
  struct Start {
    std::size_t number = 0;
    bool sends = false;
  };

  std::vector<Form> forms;
  std::unordered_map<kernel::RequestId, Start> pending;
  bool call_waits = true;
  std::size_t first_of_call = 0;
  std::size_t latest_receive = 0;
  draft.read_records(rank, [&](const Record& record) {
    if (record.kind == Event::begin || record.kind == Event::end) {
      call_waits = record.kind == Event::end || !gives_requests(draft.regions()[record.subject]);
      first_of_call = forms.size();
      return;
    }
    if (starts_request(record)) {
      if (record.kind == Event::receive) latest_receive = forms.size();
      pending[record.request] = {forms.size(), record.kind == Event::send};
      forms.push_back(Form::request);
      return;
    }
    const auto found = pending.find(record.request);
    if (found == pending.end()) return;
    const Start start = found->second;
    Form& form = forms[start.number];
    const bool was_awaited = call_waits && start.number >= first_of_call;
    if (record.kind == Event::cancellation) {
      form = Form::cancelled;
    } else if (record.kind == Event::arrival) {
      if (!start.sends && was_awaited && start.number == latest_receive) form = Form::blocking;
      pending.erase(found);
    } else if (!start.sends) {
      form = Form::hidden;
    } else if (was_awaited) {
      form = Form::blocking;
    }
  });
  return forms;
}

// `id` is none unless the record is of a request that has the form of one.
OTF2_ErrorCode write_record(OTF2_EvtWriter* writer, const Record& record,
                            std::optional<std::uint64_t> id) {
  const auto message = [&](auto write, auto... request) {
    return write(writer, nullptr, record.time, record.peer, record.subject, record.tag,
                 record.bytes, request...);
  };
  const auto mark = [&](auto write) {
    return id ? write(writer, nullptr, record.time, *id) : OTF2_SUCCESS;
  };
  switch (record.kind) {
    case Event::begin:
      return OTF2_EvtWriter_Enter(writer, nullptr, record.time, record.subject);
    case Event::end:
      return OTF2_EvtWriter_Leave(writer, nullptr, record.time, record.subject);
    case Event::send:
      return id ? message(OTF2_EvtWriter_MpiIsend, *id) : message(OTF2_EvtWriter_MpiSend);
    case Event::arrival:
      return id ? message(OTF2_EvtWriter_MpiIrecv, *id) : message(OTF2_EvtWriter_MpiRecv);
    case Event::receive:
      return mark(OTF2_EvtWriter_MpiIrecvRequest);
    case Event::completion:
      return mark(OTF2_EvtWriter_MpiIsendComplete);
    default:
      return mark(OTF2_EvtWriter_MpiRequestCancelled);
  }
}

}  // namespace

OTF2_ErrorCode write_rank(OTF2_EvtWriter* writer, const Draft& draft, kernel::Rank rank) {
  const std::vector<Form> forms = find_forms(draft, rank);
  std::unordered_map<kernel::RequestId, std::uint64_t> ids;
  std::uint64_t started = 0;
  OTF2_ErrorCode status = OTF2_SUCCESS;
  draft.read_records(rank, [&](const Record& record) {
    std::optional<std::uint64_t> id;
    if (starts_request(record)) {
      const Form form = forms[started];
      if (form == Form::request || form == Form::cancelled) id = ids[record.request] = started;
      ++started;
    } else if (const auto open = ids.find(record.request);
               open != ids.end() && ends_request(record, forms[open->second])) {
      id = open->second;
      ids.erase(open);
    }
    if (status == OTF2_SUCCESS) status = write_record(writer, record, id);
  });
  return status;
}

}  // namespace tutti::observe::otf2

#include "frontends/record/recorder.hpp"

#include <chrono>
#include <filesystem>
#include <utility>

#include "base/code/loaded_code.hpp"
#include "base/input_error.hpp"
#include "base/output.hpp"
#include "observe/traces/replayable/write/line.hpp"

namespace tutti::record {
namespace {

// A loop that does less than this between two failed polls may be doing nothing else.
constexpr Nanoseconds least_work = 2000;

[[gnu::tls_model("initial-exec")]] thread_local bool is_in_call = false;

double in_seconds(Nanoseconds time) {
  return static_cast<double>(time) * 1e-9;
}

}  // namespace

Recorder* recorder = nullptr;

Nanoseconds now() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

void Recorder::write(auto action) {
  if (!is_writing_) return;
  try {
    action();
  } catch (const InputError& error) {
    is_writing_ = false;
    write_error(fmt::format("tutti: the trace of rank {} ends here: {}\n", rank_, error.what()));
  }
}

void Recorder::add(std::string_view line) {
  write([&] { part_.add(line); });
}

void Recorder::add_burst(Nanoseconds time) {
  if (time > 0) write([&] { part_.add_burst(time); });
}

void Recorder::define(std::string_view line) {
  write([&] { part_.define(line); });
}

void Recorder::define_once(std::string_view line) {
  if (!defined_.contains(line)) define(*defined_.emplace(line).first);
}

void Recorder::note(trace::Influence influence) {
  if (course_.has(influence)) return;
  course_.add(influence);
  define(fmt::format("influence {}", static_cast<int>(influence)));
}

void Recorder::remark(std::string_view text) {
  define_once(fmt::format("remark \"{}\"", text));
}

// A call from Fortran comes through the library's bindings, whose lines would tell nothing.
void Recorder::add_call(const char* function, const void* return_address) {
  std::string& line = sites_[{return_address, function}];
  if (line.empty()) {
    line = fmt::format("call {}", sites_.size());
    const auto address = reinterpret_cast<std::uint64_t>(return_address);
    const std::optional<LoadedCode> code = code_holding(address);
    const bool is_programs = code && !code->file_name().starts_with("libmpi");
    std::error_code unknown;
    const std::string file = is_programs ? std::filesystem::canonical(code->path(), unknown) : "";
    define(fmt::format("site {} {} \"{}\"", function, code ? address - code->bias : 0,
                       trace::on_one_line(file)));
    if (const auto influence = trace::influence_of(function)) note(*influence);
  }
  add(line);
}

void Recorder::measure_overhead(void (*failed_poll)()) {
  constexpr int batches = 8;
  constexpr int polls = 64;
  is_writing_ = false;
  Nanoseconds least = INT64_MAX;
  for (int batch = 0; batch < batches; ++batch) {
    const Nanoseconds start = now();
    for (int poll = 0; poll < polls; ++poll)
      failed_poll();
    least = std::min(least, now() - start);
  }
  poll_overhead_ = least / polls;
  spin_.end();
  sites_.clear();
  course_ = {};
  is_writing_ = true;
}

void Recorder::finish() {
  define(fmt::format("finished {} {} {}", in_seconds(last_event_ - start_), in_seconds(opaque_),
                     in_seconds(waited_in_spins_)));
}

bool Call::is_recorded() {
  return recorder != nullptr && !is_in_call;
}

Call::Call(const char* function, const void* return_address, const void* closure,
           int (*pass_on)(const void*))
    : recorder_(*recorder),
      function_(function),
      return_address_(return_address),
      closure_(closure),
      pass_on_(pass_on),
      entered_(now()) {
  is_in_call = true;
  if (recorder_.has_threads_) recorder_.mutex_.lock();
  computed_ = std::max<Nanoseconds>(entered_ - recorder_.last_event_, 0);
  recorder_.last_event_ += computed_;
  if (recorder_.calls_under_way_++ == 0) return;
  recorder_.note(trace::Influence::threads);
  recorder_.remark("threads of a rank were in MPI at once; their calls are replayed one by one");
}

Call::~Call() {
  --recorder_.calls_under_way_;
  recorder_.last_event_ = now();
  if (is_in_spin_)
    recorder_.spin_.add_time(computed_ + recorder_.last_event_ - entered_ -
                             recorder_.poll_overhead_);
  if (recorder_.has_threads_) recorder_.mutex_.unlock();
  is_in_call = false;
}

void Call::begin() {
  recorder_.add_burst(computed_ + recorder_.spin_.end());
  recorder_.add_call(function_, return_address_);
}

void Call::end_poll(std::uint64_t target, bool found) {
  recorder_.note(trace::Influence::polls);
  if (found) {
    if (recorder_.spin_.has_failed(target)) recorder_.waited_in_spins_ += recorder_.spin_.end();
    return begin();
  }
  recorder_.spin_.add_failure(target);
  if (computed_ < least_work) {
    is_in_spin_ = true;
  } else {
    recorder_.add_burst(computed_);
    recorder_.add_call(function_, return_address_);
    recorder_.add("failed_test");
  }
}

int Call::run() {
  if (!recorder_.has_threads_) return pass_on_(closure_);
  recorder_.mutex_.unlock();
  const int result = pass_on_(closure_);
  recorder_.mutex_.lock();
  return result;
}

int Call::run_after(const std::function<void()>& start) {
  begin();
  const std::uint64_t before = recorder_.part_.mark();
  start();
  const std::uint64_t after = recorder_.part_.mark();
  const int result = run();
  if (has_effect(result)) return result;
  if (recorder_.part_.mark() == after) recorder_.part_.rewind(before);
  recorder_.remark(fmt::format("{} has returned an error, and such calls are left out", function_));
  return result;
}

int Call::run_opaque() {
  begin();
  entered_ = now();
  const int result = run();
  add_duration();
  return result;
}

void Call::add_duration() {
  const Nanoseconds duration = now() - entered_;
  recorder_.opaque_ += duration;
  recorder_.define_once(fmt::format("opaque {}", function_));
  recorder_.add(fmt::format("sleep {:.4g}", in_seconds(duration)));
}

bool has_effect(int result) {
  int kind = result;
  if (result != real.MPI_SUCCESS) real.MPI_Error_class(result, &kind);
  return result == real.MPI_SUCCESS || kind == real.MPI_ERR_TRUNCATE;
}

}  // namespace tutti::record

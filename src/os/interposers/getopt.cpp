// getopt keeps its place in variables that cannot be reached from outside the C library. So when
// another rank has used it in the middle of a rank's scan, that scan is quietly repeated.

#include <getopt.h>
#include <unistd.h>

#include <algorithm>
#include <functional>
#include <utility>
#include <vector>

#include "os/fibers/process.hpp"
#include "os/real.hpp"

namespace tutti::os {
namespace {

class OptionScan {
 public:
  // Calls getopt or one of its kin with the first so many arguments.
  using Call = std::function<int(int argc)>;

  ~OptionScan() {
    if (in_library == this) in_library = nullptr;
  }

  int next(int argc, char* const* argv, Call call) {
    const bool interrupted = std::exchange(in_library, this) != this;
    // optind is among the rank's own variables only if the program names it.
    if (interrupted && !Process::of_running_rank()->executable().imports("optind")) optind = next_;
    if (argv != argv_ || steps_.empty() || optind < next_) begin(argc, argv);
    if (interrupted) replay(call);

    steps_.push_back({optind, argc, std::move(call)});
    const int result = steps_.back().call(argc);
    next_ = optind;
    if (result == -1) steps_ = std::vector<Step>();
    return result;
  }

 private:
  struct Step {
    int index;
    int argc;
    Call call;
  };

  void begin(int argc, char* const* argv) {
    argv_ = const_cast<char**>(argv);
    first_order_.assign(argv, argv + argc);
    steps_.clear();
  }

  void replay(const Call& call) {
    const int index = std::exchange(optind, 0);
    const int complain = std::exchange(opterr, 0);
    call(1);  // with optind at 0, this only resets the library
    if (!steps_.empty() && !std::equal(first_order_.begin(), first_order_.end(), argv_))
      std::ranges::copy(first_order_, argv_);
    for (const Step& step : steps_) {
      optind = step.index;
      step.call(step.argc);
    }
    optind = index;
    opterr = complain;
  }

  static inline const OptionScan* in_library = nullptr;

  int next_ = 1;
  char** argv_ = nullptr;
  std::vector<char*> first_order_;  // getopt moves the operands to the end
  std::vector<Step> steps_;
};

template <class... Rest>
int next_option(int (*real)(int, char* const*, Rest...), int argc, char* const* argv,
                Rest... rest) {
  OptionScan* const scan = rank_part<OptionScan>();
  if (scan == nullptr) return real(argc, argv, rest...);
  return scan->next(argc, argv, [=](int count) { return real(count, argv, rest...); });
}

}  // namespace
}  // namespace tutti::os

using namespace tutti::os;

TUTTI_INTERPOSER int getopt(int argc, char* const* argv, const char* letters) noexcept {
  return next_option(TUTTI_REAL(getopt), argc, argv, letters);
}

TUTTI_INTERPOSER int __posix_getopt(int argc, char* const* argv, const char* letters) noexcept {
  return next_option(TUTTI_REAL(__posix_getopt), argc, argv, letters);
}

TUTTI_INTERPOSER int getopt_long(int argc, char* const* argv, const char* letters,
                                 const option* words, int* index) noexcept {
  return next_option(TUTTI_REAL(getopt_long), argc, argv, letters, words, index);
}

TUTTI_INTERPOSER int getopt_long_only(int argc, char* const* argv, const char* letters,
                                      const option* words, int* index) noexcept {
  return next_option(TUTTI_REAL(getopt_long_only), argc, argv, letters, words, index);
}

#include <tutti.h>

#include <cmath>
#include <map>
#include <string>
#include <tuple>

#include "api/abi/runtime.hpp"
#include "os/stopwatch.hpp"

namespace tutti::extensions {
namespace {

enum Pass { counting = 1, timing, over };

// Of the iterations of one loop that have been timed, by Welford's method.
class Figures {
 public:
  void add(double seconds) {
    const double deviation = seconds - mean_;
    mean_ += deviation / ++count_;
    squares_ += deviation * (seconds - mean_);
  }

  double mean() const { return mean_; }

  bool suffice(int most, double error) const {
    return count_ >= most || (count_ >= 2 && std::sqrt(squares_) / count_ < error * mean_);
  }

 private:
  int count_ = 0;
  double mean_ = 0;
  double squares_ = 0;
};

using FiguresByLoop = std::map<std::tuple<std::string, int, std::string>, Figures>;

FiguresByLoop& figures_of(bool pooled) {
  static auto* const of_all = new FiguresByLoop;
  return pooled || !abi::current_process ? *of_all : abi::current_process->local<FiguresByLoop>();
}

// Takes in the iteration that has just ended, if there is one.
Figures& update(tutti_sample& sample) {
  Figures& figures = *static_cast<Figures*>(sample.figures);
  if (sample.started >= 0) figures.add(os::real_seconds() - sample.started);
  sample.started = -1;
  return figures;
}

}  // namespace
}  // namespace tutti::extensions

using namespace tutti;

tutti_sample tutti_sample_begin(int pooled, const char* file, int line, const char* tag, int most,
                                double error) {
  tutti_pause_measuring();
  const abi::Exclusive exclusive;
  return {.figures = &extensions::figures_of(pooled)[{file, line, tag}],
          .most = most,
          .error = error,
          .started = -1};
}

int tutti_sample_more(tutti_sample* sample) {
  const abi::Exclusive exclusive;
  if (extensions::update(*sample).suffice(sample->most, sample->error)) return false;
  sample->started = os::real_seconds();
  return true;
}

int tutti_sample_next_pass(tutti_sample* sample) {
  if (++sample->pass < extensions::over) return true;
  const abi::Exclusive exclusive;
  const double mean = extensions::update(*sample).mean();
  tutti_compute_real_seconds(mean * static_cast<double>(sample->iterations));
  tutti_resume_measuring();
  return false;
}

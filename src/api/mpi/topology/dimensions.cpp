#include <algorithm>
#include <climits>
#include <cmath>
#include <vector>

#include "api/mpi/topology/cartesian.hpp"

namespace tutti::mpi {
namespace {

// Finds the falling sequence of factors with the least gap between its ends. Among those it takes
// the one with the largest last factors.
class FactorSearch {
 public:
  FactorSearch(int product, std::size_t factors) : trial_(factors, 1) {
    for (int divisor = 1; divisor <= product / divisor; ++divisor) {
      if (product % divisor != 0) continue;
      divisors_.push_back(divisor);
      if (divisor != product / divisor) divisors_.push_back(product / divisor);
    }
    std::ranges::sort(divisors_);
    extend(0, product);
  }

  const std::vector<int>& best() const { return best_; }

 private:
  static int gap(const std::vector<int>& factors) { return factors.front() - factors.back(); }

  void extend(std::size_t index, int rest) {
    if (rest == 1) {
      std::fill(trial_.begin() + static_cast<std::ptrdiff_t>(index), trial_.end(), 1);
      consider();
      return;
    }
    const auto left = static_cast<double>(trial_.size() - index);
    for (const int factor : divisors_) {
      if (factor > rest || (index > 0 && factor > trial_[index - 1])) break;
      if (rest % factor != 0 || std::pow(factor, left) < rest) continue;
      trial_[index] = factor;
      // The last factor is at most the geometric mean of those still to come.
      const double last = left > 1 ? std::pow(rest / factor, 1 / (left - 1)) : factor;
      if (!best_.empty() && trial_[0] - last > gap(best_) + 0.5) break;
      extend(index + 1, rest / factor);
    }
  }

  void consider() {
    if (best_.empty() || gap(trial_) < gap(best_) ||
        (gap(trial_) == gap(best_) &&
         std::lexicographical_compare(best_.rbegin(), best_.rend(), trial_.rbegin(),
                                      trial_.rend()))) {
      best_ = trial_;
    }
  }

  std::vector<int> divisors_;
  std::vector<int> trial_;
  std::vector<int> best_;
};

}  // namespace

void balance_dimensions(int ranks, std::span<int> sizes) {
  if (ranks < 1) fail(ErrorClass::arg, "nnodes is {}: it must be at least 1", ranks);
  int rest = ranks;
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    if (sizes[i] == 0) continue;
    if (sizes[i] < 0 || rest % sizes[i] != 0) {
      fail(ErrorClass::dims, "dims[{}] is {}: it must be 0, or divide {}", i, sizes[i], rest);
    }
    rest /= sizes[i];
  }

  const auto free_sizes = static_cast<std::size_t>(std::ranges::count(sizes, 0));
  if (free_sizes == 0) {
    if (rest == 1) return;
    fail(ErrorClass::dims, "dims make a mesh of {}, not {}: set one to 0", ranks / rest, ranks);
  }
  const FactorSearch search(rest, free_sizes);
  auto factor = search.best().begin();
  for (int& size : sizes) {
    if (size == 0) size = *factor++;
  }
}

}  // namespace tutti::mpi

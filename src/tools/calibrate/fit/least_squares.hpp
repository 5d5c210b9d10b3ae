#pragma once

#include <cstddef>
#include <vector>

// Robust least squares with priors and bounds, for a model that is taken to be linear. Residuals
// and priors both have Student's distribution, so a few wild measurements do not pull the rest
// away, and clear measurements overrule a wrong prior.
namespace tutti::calibrate {

struct Unknown {
  double value = 0;
  double expected = 0;
  double deviation = 1;  // of the prior
  double least = 0;
  double most = 0;
};

struct Equation {
  double residual = 0;
  double weight = 1;
  std::vector<double> slopes;  // of the residual, by unknown
};

struct LinearProblem {
  std::vector<Unknown> unknowns;
  std::vector<Equation> equations;
  double noise = 1;  // the usual size of a residual

  // Minus the logarithm of the posterior, but for a constant.
  double cost() const;

  // Moves the unknowns to the least cost within their bounds, and the residuals with them. The
  // damping adds itself times half the square of each move.
  void solve(double damping);

  // The noise that makes the residuals most likely.
  double likeliest_noise() const;

  // The standard deviation that is left for each unknown.
  std::vector<double> deviations() const;
};

// What a value adds to the cost, at so many deviations from the expected one.
double cost_of_prior(double deviations);

}  // namespace tutti::calibrate

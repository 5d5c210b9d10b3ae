#include "tools/calibrate/fit/least_squares.hpp"

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>

namespace tutti::calibrate {
namespace {

// The degrees of freedom of the two distributions.
constexpr double residual_freedom = 3;
constexpr double prior_freedom = 6;

double student_cost(double deviations, double freedom) {
  return (freedom + 1) / 2 * std::log1p(deviations * deviations / freedom);
}

// The weight of the square that touches that cost here.
double student_weight(double offset, double deviation, double freedom) {
  return (freedom + 1) / (freedom * deviation * deviation + offset * offset);
}

struct NormalEquations {
  Eigen::MatrixXd curvature;
  Eigen::VectorXd gradient;

  explicit NormalEquations(const LinearProblem& problem) {
    const Eigen::Index size = std::ssize(problem.unknowns);
    curvature.setZero(size, size);
    gradient.setZero(size);
    for (const auto& [residual, weight, slopes] : problem.equations) {
      const Eigen::Map<const Eigen::VectorXd> slope(slopes.data(), size);
      const double pull = weight * student_weight(residual, problem.noise, residual_freedom);
      curvature.noalias() += pull * slope * slope.transpose();
      gradient += pull * residual * slope;
    }
    for (Eigen::Index at = 0; at < size; ++at) {
      const Unknown& unknown = problem.unknowns[at];
      const double offset = unknown.value - unknown.expected;
      const double pull = student_weight(offset, unknown.deviation, prior_freedom);
      curvature(at, at) += pull;
      gradient(at) += pull * offset;
    }
  }

  void hold(Eigen::Index at) {
    curvature.row(at).setZero();
    curvature.col(at).setZero();
    curvature(at, at) = 1;
    gradient(at) = 0;
  }
};

}  // namespace

double cost_of_prior(double deviations) {
  return student_cost(deviations, prior_freedom);
}

double LinearProblem::cost() const {
  double sum = 0;
  for (const Equation& equation : equations)
    sum += equation.weight * student_cost(equation.residual / noise, residual_freedom);
  for (const Unknown& unknown : unknowns)
    sum += cost_of_prior((unknown.value - unknown.expected) / unknown.deviation);
  return sum;
}

// Iteratively reweighted least squares. An unknown that presses against a bound is held there.
void LinearProblem::solve(double damping) {
  constexpr int passes = 12;
  const std::vector<Unknown> start = unknowns;
  for (int pass = 0; pass < passes && !unknowns.empty(); ++pass) {
    NormalEquations normal(*this);
    for (Eigen::Index at = 0; at < std::ssize(unknowns); ++at) {
      const Unknown& unknown = unknowns[at];
      normal.curvature(at, at) += damping;
      normal.gradient(at) += damping * (unknown.value - start[at].value);
      if (normal.gradient(at) > 0 ? unknown.value <= unknown.least : unknown.value >= unknown.most)
        normal.hold(at);
    }
    const Eigen::VectorXd step = normal.curvature.llt().solve(normal.gradient);
    for (Eigen::Index at = 0; at < std::ssize(unknowns); ++at) {
      Unknown& unknown = unknowns[at];
      const double value = std::clamp(unknown.value - step(at), unknown.least, unknown.most);
      for (Equation& equation : equations)
        equation.residual += equation.slopes[at] * (value - unknown.value);
      unknown.value = value;
    }
  }
}

double LinearProblem::likeliest_noise() const {
  constexpr int passes = 20;
  double scale = noise;
  for (int pass = 0; pass < passes; ++pass) {
    double sum = 0;
    double weights = 0;
    for (const auto& [residual, weight, slopes] : equations) {
      sum += weight * student_weight(residual, scale, residual_freedom) * residual * residual;
      weights += weight;
    }
    scale = std::max(scale * std::sqrt(sum / weights), 1e-6);
  }
  return scale;
}

std::vector<double> LinearProblem::deviations() const {
  const Eigen::LLT<Eigen::MatrixXd> factors(NormalEquations(*this).curvature);
  const Eigen::Index size = std::ssize(unknowns);
  std::vector<double> all;
  for (Eigen::Index at = 0; at < size; ++at) {
    const Eigen::VectorXd unit = Eigen::VectorXd::Unit(size, at);
    const Eigen::VectorXd column = factors.solve(unit);
    all.push_back(std::sqrt(column(at)));
  }
  return all;
}

}  // namespace tutti::calibrate

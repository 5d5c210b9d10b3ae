#include "drivers/replay/joined.hpp"

#include <algorithm>
#include <utility>

namespace tutti::drivers {

Joined::Joined(kernel::Port& port, std::vector<Pending> parts,
               std::vector<trace::action::Step> steps)
    : port_(port), request_(port.open()), parts_(std::move(parts)), steps_(std::move(steps)) {
  await_parts();
}

void Joined::await_parts() {
  std::vector<kernel::RequestId> ids(parts_.size());
  std::ranges::transform(parts_, ids.begin(), &Pending::id);
  if (!port_.watch(ids, token())) resume();
}

void Joined::resume() {
  for (const Pending& part : std::exchange(parts_, {}))
    port_.release(part.id);
  if (steps_.empty()) return port_.close(request_);
  for (const trace::action::Step& step : std::exchange(steps_, {}))
    std::visit([this](const auto& each) { take(each); }, step);
  await_parts();
}

}  // namespace tutti::drivers

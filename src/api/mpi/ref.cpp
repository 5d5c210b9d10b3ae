#include "api/mpi/ref.hpp"

namespace tutti::mpi {

void Object::destroy() const {
  delete this;
}

}  // namespace tutti::mpi

#include "translated/queries.hpp"

#include "base/interned.hpp"

namespace tutti::translated {
namespace {

// The constants that a predefined attribute's value is one of.
const Family* family_of_attribute(int keyval) {
  if (keyval == MPI_HOST || keyval == MPI_IO) return &ranks;
  if (keyval == MPI_LASTUSEDCODE) return &errors;
  if (keyval == MPI_WIN_CREATE_FLAVOR) return &flavors;
  return keyval == MPI_WIN_MODEL ? &memory_models : nullptr;
}

}  // namespace

int give_version(int* major, int* minor, int major_value, int minor_value) {
  if (const int code = call("PMPI_Get_version", major, minor); code != MPI_SUCCESS) return code;
  *major = major_value;
  *minor = minor_value;
  return MPI_SUCCESS;
}

int get_attribute(const Target& function, int owner, int keyval, void* value, int* found) {
  const int code = call(function, owner, keyvals.inner(keyval), value, found);
  const Family* family = family_of_attribute(keyval);
  if (code == MPI_SUCCESS && *found != 0 && family) {
    void*& number = *static_cast<void**>(value);
    number = Interned<int>::address_of(family->outer(*static_cast<int*>(number)));
  }
  return code;
}

bool is_root(int root, MPI_Comm comm) {
  int rank = 0;
  return PMPI_Comm_rank(comm, &rank) == MPI_SUCCESS && rank == root;
}

int peers_of(MPI_Comm comm) {
  int is_inter = 0;
  int size = 0;
  if (PMPI_Comm_test_inter(comm, &is_inter) != MPI_SUCCESS) return 0;
  (is_inter != 0 ? PMPI_Comm_remote_size : PMPI_Comm_size)(comm, &size);
  return size;
}

Degrees degrees_of(MPI_Comm comm) {
  int kind = MPI_UNDEFINED;
  int count = 0;
  Degrees degrees;
  PMPI_Topo_test(comm, &kind);
  if (kind == MPI_CART) {
    PMPI_Cartdim_get(comm, &count);
    return {2 * count, 2 * count};
  }
  if (kind == MPI_GRAPH) {
    int rank = 0;
    PMPI_Comm_rank(comm, &rank);
    PMPI_Graph_neighbors_count(comm, rank, &count);
    return {count, count};
  }
  int weighted = 0;
  if (kind == MPI_DIST_GRAPH)
    PMPI_Dist_graph_neighbors_count(comm, &degrees.in, &degrees.out, &weighted);
  return degrees;
}

// Both kinds end with the order. A darray's third integer is its number of dimensions, and its last
// three lists are the distributions, their arguments and the sizes of the grid.
Contents::~Contents() {
  MPI_Count count = 0;
  MPI_Count others = 0;
  int combiner = combiners.inner(MPI_COMBINER_NAMED);
  call("PMPI_Type_get_envelope_c", inner(type_), &count, &others, &others, &others, &combiner);
  combiner = combiners.outer(combiner);
  const bool is_array = combiner == MPI_COMBINER_SUBARRAY || combiner == MPI_COMBINER_DARRAY;
  if (!is_array || integers_ == nullptr || room_ < count) return;

  int& order = integers_[count - 1];
  order = orders.outer(order);
  if (combiner == MPI_COMBINER_SUBARRAY) return;
  const int dimensions = integers_[2];
  for (int& distribution : std::span(&order - 3 * dimensions, dimensions))
    distribution = distributions.outer(distribution);
  for (int& argument : std::span(&order - 2 * dimensions, dimensions))
    argument = default_dargs.outer(argument);
}

}  // namespace tutti::translated

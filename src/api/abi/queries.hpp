#pragma once

// Answers that are laid out, or spelled, in the ABI's own way.

#include <mpi.h>

#include <optional>
#include <span>
#include <string_view>

#include "api/mpi/comm/splitting.hpp"
#include "api/mpi/p2p/attached_buffer.hpp"
#include "api/mpi/topology/graph.hpp"

namespace tutti::abi {

std::string_view library_version();

void translate_ranks(const mpi::Group& from, std::span<const int> ranks, const mpi::Group& to,
                     std::span<int> translated);

// Nothing for MPI_UNDEFINED.
std::optional<mpi::SplitType> to_split_type(int split_type);

mpi::BufferSpace to_buffer_space(void* buffer, std::int64_t size);

template <class Size>
void give_buffer_space(const mpi::BufferSpace& space, void*& address, Size size) {
  address = space.address;
  size = space.bytes;
}

// The first fails if there is too little room; `limit` is the parameter that gives it.
void copy_all(std::span<const int> from, std::span<int> to, const char* limit);
void copy_some(std::span<const int> from, std::span<int> to);
void copy_edges(const mpi::DistributedGraph::Edges& edges, std::span<int> ranks, int* weights);

// C's and Fortran's statuses have one layout.
void copy_status(const void* from, void* to);

}  // namespace tutti::abi

#pragma once

// Each class stands in for one argument of a C function. It lives until that has returned, and then
// gives Fortran the result.

#include <mpi.h>

#include <algorithm>
#include <vector>

namespace tutti::fortran {

// mpi_f08 lets a program leave it out.
inline void give(int* ierror, int code) {
  if (ierror != nullptr) *ierror = code;
}

// Fortran counts from one.
class IndexOut {
 public:
  explicit IndexOut(int* index) : index_(index) { *index_ = MPI_UNDEFINED; }
  ~IndexOut() {
    if (*index_ != MPI_UNDEFINED) ++*index_;
  }
  operator int*() const { return index_; }

 private:
  int* index_;
};

class IndicesOut {
 public:
  IndicesOut(int* indices, int* count) : indices_(indices), count_(count) { *count_ = 0; }
  ~IndicesOut() {
    for (int at = 0; at < *count_; ++at)
      ++indices_[at];
  }
  operator int*() const { return indices_; }

 private:
  int* indices_;
  int* count_;
};

class FileRef {
 public:
  explicit FileRef(int* handle) : handle_(handle), file_(PMPI_File_f2c(*handle)) {}
  ~FileRef() { *handle_ = PMPI_File_c2f(file_); }
  operator MPI_File*() { return &file_; }

 private:
  int* handle_;
  MPI_File file_;
};

// MPI 1 keeps addresses in plain integers. Their low halves are enough for differences.
class AddressOut {
 public:
  explicit AddressOut(int* place) : place_(place) {}
  ~AddressOut() { *place_ = static_cast<int>(address_); }
  operator MPI_Aint*() { return &address_; }

 private:
  int* place_;
  MPI_Aint address_ = 0;
};

class Addresses {
 public:
  Addresses(const int* narrow, int count) : wide_(narrow, narrow + std::max(count, 0)) {}
  operator MPI_Aint*() { return wide_.data(); }

 private:
  std::vector<MPI_Aint> wide_;
};

// Before mpi_f08, MPI_Buffer_detach is given a buffer, which is no place for an address.
class Discarded {
 public:
  operator void*() { return &address_; }

 private:
  void* address_ = nullptr;
};

}  // namespace tutti::fortran

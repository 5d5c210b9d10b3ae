#pragma once

// Answers that hold constants in unusual places.

#include "translated/target.hpp"

namespace tutti::translated {

int give_version(int* major, int* minor, int major_value, int minor_value);

int get_attribute(const Target& function, int owner, int keyval, void* value, int* found);

// The lengths of the arrays of datatypes in the w collectives.
struct Degrees {
  int in = 0;
  int out = 0;
};

bool is_root(int root, MPI_Comm comm);
int peers_of(MPI_Comm comm);
Degrees degrees_of(MPI_Comm comm);

// Around MPI_Type_get_contents: the integers of an array type hold its order and distributions.
class Contents {
 public:
  Contents(MPI_Datatype type, int* integers, MPI_Count room)
      : type_(type), integers_(integers), room_(room) {}
  ~Contents();

 private:
  MPI_Datatype type_;
  int* integers_;
  MPI_Count room_;
};

}  // namespace tutti::translated

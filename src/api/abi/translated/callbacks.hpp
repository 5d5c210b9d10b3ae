#pragma once

// Functions that libmpi can call in place of a program's callbacks, and that translate back.

#include <array>
#include <cstddef>

#include "translated/arguments.hpp"

namespace tutti::translated {

using Function = void (*)();

// Where MPI passes `extra_state` to callbacks, it leads to this.
struct Closure {
  void* state;
  std::array<Function, 3> callbacks;  // in the order of the call that registers them

  bool operator<(const Closure& other) const;
};

void* keep(const Closure& closure);

template <class... Callbacks>
void* closure(void* state, Callbacks*... callbacks) {
  return keep({state, {reinterpret_cast<Function>(callbacks)...}});
}

inline void* state_of(void* kept) {
  return static_cast<const Closure*>(kept)->state;
}

template <std::size_t place, class... Arguments>
int call_back(void* kept, Arguments... arguments) {
  const Function callback = static_cast<const Closure*>(kept)->callbacks[place];
  return errors.inner(reinterpret_cast<int (*)(Arguments...)>(callback)(arguments...));
}

// Each `relay` takes the callback at this place in the Closure. Null stays null.

template <std::size_t place, class Owner>
auto relay(int (*copy)(Owner, int, void*, void*, void*, int*)) {
  const auto relayed = +[](int owner, int keyval, void* kept, void* value, void* to, int* copied) {
    const Function callback = static_cast<const Closure*>(kept)->callbacks[place];
    if (callback == reinterpret_cast<Function>(MPI_COMM_DUP_FN)) {
      *static_cast<void**>(to) = value;
      *copied = 1;
      return MPI_SUCCESS;
    }
    return call_back<place>(kept, outer<Owner>(owner), keyvals.outer(keyval), state_of(kept), value,
                            to, copied);
  };
  return copy ? relayed : nullptr;
}

template <std::size_t place, class Owner>
auto relay(int (*erase)(Owner, int, void*, void*)) {
  const auto relayed = +[](int owner, int keyval, void* value, void* kept) {
    return call_back<place>(kept, outer<Owner>(owner), keyvals.outer(keyval), value,
                            state_of(kept));
  };
  return erase ? relayed : nullptr;
}

template <std::size_t place>
auto relay(MPI_Grequest_query_function* query) {
  const auto relayed = +[](void* kept, InnerStatus* status) {
    MPI_Status translated = outer_status(*status);
    const int code = call_back<place>(kept, state_of(kept), &translated);
    *status = inner_status(translated);
    return code;
  };
  return query ? relayed : nullptr;
}

// A generalised request's other two.
template <std::size_t place, class... Rest>
auto relay(int (*callback)(void*, Rest...)) {
  const auto relayed =
      +[](void* kept, Rest... rest) { return call_back<place>(kept, state_of(kept), rest...); };
  return callback ? relayed : nullptr;
}

template <std::size_t place, class Count>
auto relay(int (*convert)(void*, MPI_Datatype, Count, void*, MPI_Offset, void*)) {
  const auto relayed =
      +[](void* memory, int type, Count count, void* file, MPI_Offset position, void* kept) {
        return call_back<place>(kept, memory, outer<MPI_Datatype>(type), count, file, position,
                                state_of(kept));
      };
  return convert ? relayed : nullptr;
}

template <std::size_t place>
auto relay(MPI_Datarep_extent_function* find_extent) {
  const auto relayed = +[](int type, MPI_Aint* extent, void* kept) {
    return call_back<place>(kept, outer<MPI_Datatype>(type), extent, state_of(kept));
  };
  return find_extent ? relayed : nullptr;
}

int create_op(MPI_User_function* function, int commute, MPI_Op* op);
int create_op(MPI_User_function_c* function, int commute, MPI_Op* op);

// Gives a fifth argument to the function of the op that this thread has just made.
void extend_latest_op(void* argument);

template <class Owner>
int create_handler(const Target& target, void (*function)(Owner*, int*, ...),
                   MPI_Errhandler* handler) {
  const auto relayed = +[](Inner<Owner> blamed, int error, void* callback, int* returned) {
    auto owner = outer<Owner>(blamed);
    int code = errors.outer(error);
    reinterpret_cast<decltype(function)>(callback)(&owner, &code);
    *returned = errors.inner(code);
  };
  return call(target, function ? relayed : nullptr, Function(), function,
              Handles(handler, 1).get());
}

}  // namespace tutti::translated

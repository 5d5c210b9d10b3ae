#pragma once

#include "deploy/holds.hpp"
#include "deploy/operation.hpp"

namespace tutti::deploy {

// A non-blocking or persistent collective. The program holds a request of the library's own: a
// receive, which this rank answers itself at the collective's end. So it may stand in any array of
// requests, in any language.
class Request {
 public:
  // `user_op` is null for none.
  Request(std::unique_ptr<Operation> operation, Handle user_op, Form form, Carriers& carriers,
          Holds& holds);
  Request(const Request&) = delete;
  Request& operator=(const Request&) = delete;
  ~Request();

  Handle handle() const { return handle_; }
  Operation& operation() const { return *operation_; }

  // True at its end, which the program can then see.
  bool advance();

 private:
  std::unique_ptr<Operation> operation_;
  Carriers& carriers_;
  Holds& holds_;
  std::vector<Handle> held_;
  int tag_;
  Handle handle_;
};

}  // namespace tutti::deploy

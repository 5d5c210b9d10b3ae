#pragma once

#include "frontends/record/recorder.hpp"
#include "pmpi/collective_call.hpp"

namespace tutti::record {

int collective(Call& call, const pmpi::CollectiveCall& arguments);

}  // namespace tutti::record

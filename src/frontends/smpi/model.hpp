#pragma once

#include "model/model.hpp"

// The model of SimGrid's SMPI 3.32, with its default options: see docs/model.md.
namespace tutti::smpi {

network::Model smpi_model();
kernel::Protocol smpi_protocol();

model::Listing describe(const model::Model& model);

}  // namespace tutti::smpi

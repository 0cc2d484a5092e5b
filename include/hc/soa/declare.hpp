// Declares the fields of a structure of arrays.
#pragma once

#include <hc/detail/soa/soa_fields.hpp>
#include <hc/detail/soa/soa_macros.hpp>

/// At namespace or class scope. `name` becomes a plain structure with one member for each column: the value
/// of a row, and the first argument of `collection`, `soa::view` and `soa::layout`. It takes up to 250
/// fields.
#define HC_SOA(name, ...) HC_DETAIL_SOA(name, __VA_ARGS__)

/// `HC_COLUMN(type, name)`: a value for each row. The type is trivially copyable, and may hold commas.
#define HC_COLUMN(...) HC_DETAIL_SOA_FIELD(column, __VA_ARGS__)

/// `HC_SCALAR(type, name)`: one value for all rows.
#define HC_SCALAR(...) HC_DETAIL_SOA_FIELD(scalar, __VA_ARGS__)

/// `HC_EIGEN_COLUMN(type, name)`: an Eigen matrix of fixed size for each row, stored as a column for each
/// coefficient. Include `<Eigen/Core>` first.
#define HC_EIGEN_COLUMN(...) HC_DETAIL_SOA_FIELD(matrix, __VA_ARGS__)

/// `HC_BLOCK(other, name)`: another `HC_SOA` in the same buffer, with a number of rows of its own.
#define HC_BLOCK(...) HC_DETAIL_SOA_FIELD(block, __VA_ARGS__)

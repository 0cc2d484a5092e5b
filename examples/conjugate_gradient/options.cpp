#include "options.hpp"

#include <getopt.h>

#include <filesystem>
#include <limits>
#include <sstream>
#include <stdexcept>
#include <string_view>

#include "sparse_matrix.hpp"

namespace cg {

const char* const usage = R"(Usage: conjugate_gradient [option]... [matrix.mtx]

Solves Ax = b for a symmetric positive definite A, from a Matrix Market file or else a Poisson problem.
Mirrored entries that differ only by rounding are averaged. A pattern file has no values, so it is taken
for an undirected graph: A is its Laplacian plus the identity.

  -n, --size N            the Poisson problem has N x N unknowns (128)
  -b, --rhs FILE          b, as a Matrix Market file of one column (all ones, or 1, 2, 3... for a graph)
  -o, --output FILE       saves x in that form, even if it has not converged
  -t, --tolerance T       stops once |b - Ax| / |b| is at most T (1e-8)
  -i, --max-iterations N  gives up after N iterations (10000)
  -w, --wait-every N      look at the stop flag every N iterations (16 on a GPU, else 1)
  -h, --help              shows this

HC_DEVICE chooses the accelerator. The status is 0 if it converged, 2 for a bad command line, and else 1.
)";

namespace {

template <class T>
T number_for(const char* option, std::string_view text, T least, T most) {
  T value = {};
  std::istringstream input{std::string(text)};
  if (input >> std::noskipws >> value && input.eof() && value >= least && value <= most) return value;
  std::ostringstream message;
  message << option << " takes a " << (std::is_integral_v<T> ? "whole " : "") << "number from " << least
          << " to " << most << ", not \"" << text << '"';
  throw std::invalid_argument(message.str());
}

std::string path_for(const std::string& what, const char* text) {
  if (*text == '\0') throw std::invalid_argument("the path of " + what + " is empty");
  return text;
}

void take_matrix(options& given, const char* path) {
  if (!given.matrix_path.empty())
    throw std::invalid_argument(std::string("there is a second matrix, ") + path + ": give b with --rhs");
  given.matrix_path = path_for("the matrix", path);
}

void refuse_to_overwrite(const std::string& input, const std::string& output) {
  std::error_code either_is_missing;
  if (std::filesystem::equivalent(input, output, either_is_missing))
    throw std::invalid_argument("--output would overwrite the input " + input);
}

}  // namespace

options parse_options(int argc, char** argv) {
  static constexpr option known[] = {{"size", required_argument, nullptr, 'n'},
                                     {"rhs", required_argument, nullptr, 'b'},
                                     {"output", required_argument, nullptr, 'o'},
                                     {"tolerance", required_argument, nullptr, 't'},
                                     {"max-iterations", required_argument, nullptr, 'i'},
                                     {"wait-every", required_argument, nullptr, 'w'},
                                     {"help", no_argument, nullptr, 'h'},
                                     {}};
  options given;
  bool has_size = false;
  // The leading "-" keeps the arguments in order, so that `at` is the one being read.
  for (int at = optind, letter = 0;
       (letter = getopt_long(argc, argv, "-:n:b:o:t:i:w:h", known, nullptr)) != -1; at = optind) {
    switch (letter) {
      case 'n':
        given.side = number_for("--size", optarg, 1, max_poisson_side);
        has_size = true;
        break;
      case 'b': given.rhs_path = path_for("--rhs", optarg); break;
      case 'o': given.output_path = path_for("--output", optarg); break;
      case 't': given.wanted.tolerance = number_for("--tolerance", optarg, 0.0, 1.0); break;
      case 'i':
        given.wanted.max_iterations =
            number_for("--max-iterations", optarg, 0, std::numeric_limits<int>::max());
        break;
      case 'w': given.wanted.iterations_per_wait = number_for("--wait-every", optarg, 1, 10'000); break;
      case 'h': given.wants_help = true; return given;
      case 1: take_matrix(given, optarg); break;
      case ':': throw std::invalid_argument(std::string(argv[at]) + " needs a value");
      default: throw std::invalid_argument(std::string("there is no option ") + argv[at]);
    }
  }
  for (; optind < argc; ++optind) take_matrix(given, argv[optind]);
  if (has_size && !given.matrix_path.empty())
    throw std::invalid_argument("--size is for the Poisson problem, but there is a file: " +
                                given.matrix_path);
  refuse_to_overwrite(given.matrix_path, given.output_path);
  refuse_to_overwrite(given.rhs_path, given.output_path);
  return given;
}

}  // namespace cg

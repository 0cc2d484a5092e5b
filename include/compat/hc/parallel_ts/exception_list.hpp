// The contents of <experimental/exception_list>.
#pragma once

#include <cstddef>
#include <exception>
#include <memory>
#include <string>
#include <utility>
#include <vector>

// NOLINTBEGIN(bugprone-std-namespace-modification): old programs look for these names there.
namespace std::experimental::parallel {
inline namespace v1 {

/// The exceptions that the functions of one algorithm threw.
class exception_list : public std::exception {
 public:
  /// Over `std::exception_ptr`s.
  using iterator = std::vector<std::exception_ptr>::const_iterator;

  /// @private For the algorithms. There is at least one exception.
  explicit exception_list(std::vector<std::exception_ptr> exceptions) {
    std::string message = "a parallel algorithm failed with " + std::to_string(exceptions.size()) +
                          " exception(s); the first is: " + text_of(exceptions.front());
    contents_ = std::make_shared<const contents>(contents{std::move(exceptions), std::move(message)});
  }

  /// @{ A move copies too, so that no list is ever empty.
  exception_list(const exception_list&) = default;
  exception_list& operator=(const exception_list&) = default;
  /// @}

  /// @{ The exceptions, in no particular order.
  std::size_t size() const noexcept { return contents_->exceptions.size(); }
  iterator begin() const noexcept { return contents_->exceptions.begin(); }
  iterator end() const noexcept { return contents_->exceptions.end(); }
  /// @}

  /// Gives the number of exceptions, and the text of the first.
  const char* what() const noexcept override { return contents_->message.c_str(); }

 private:
  struct contents {
    std::vector<std::exception_ptr> exceptions;
    std::string message;
  };

  static std::string text_of(const std::exception_ptr& failure) {
    try {
      std::rethrow_exception(failure);
    } catch (const std::exception& error) {
      return error.what();
    } catch (...) {
      return "not a std::exception";
    }
  }

  // Copies share it, because copying an exception must not throw.
  std::shared_ptr<const contents> contents_;
};

}  // namespace v1
}  // namespace std::experimental::parallel
// NOLINTEND(bugprone-std-namespace-modification)

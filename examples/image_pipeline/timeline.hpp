// Draws futures on a common time axis.
#pragma once

#include <hc/completion_future.hpp>

#include <ostream>
#include <string>
#include <vector>

struct step {
  std::string name;
  std::string place;
  hc::completion_future work;
};

/// Waits for the steps.
void print_timeline(std::ostream& out, const std::vector<step>& steps);

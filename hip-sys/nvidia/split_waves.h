// Finds, in PTX, a shuffle or a vote that only part of a wave may reach, where all of an AMD wave would.
#pragma once
#include <map>
#include <sstream>
#include <string>

namespace hip_nvidia {

// An NVIDIA wave comes apart in a loop that holds an atomic or a volatile load, until a barrier or a
// __syncwarp. HIP's shuffles and votes begin with `activemask`, and would see only some of its lanes.
// The search follows the order of the text.
inline bool may_split_wave(const std::string& ptx) {
  std::istringstream lines(ptx);
  std::map<std::string, int> labels;
  int number = 0, wait = 0, join = 0;
  bool is_split = false, in_kernel = false, calls_split = false, calls_vote = false;
  for (std::string line, word; std::getline(lines, line);) {
    ++number;
    std::istringstream words(line);
    while (words >> word && (word[0] == '@' || word == "{")) continue;
    const auto is = [&](const char* start) { return word.rfind(start, 0) == 0; };
    const auto has = [&](const char* part) { return line.find(part) != line.npos; };
    if (has(".entry ") || has(".func ")) {
      calls_split |= is_split && !in_kernel;
      in_kernel = has(".entry "), is_split = false;
    } else if (!words) {
      continue;
    } else if (word.back() == ':') {
      labels[word.substr(0, word.size() - 1) + ';'] = number;
    } else if (is("atom.") || is("ld.volatile") || is("ld.relaxed") || is("ld.acquire")) {
      wait = number;
    } else if (is("bar.") || is("barrier.")) {
      join = number, is_split = false;
    } else if (is("bra") && words >> word && labels.count(word)) {
      is_split |= labels[word] < wait && join < labels[word];
    } else if (is("activemask") || is("call")) {
      if (is_split && (is("activemask") || calls_vote)) return true;
      calls_vote |= is("activemask") && !in_kernel;
      is_split |= is("call") && calls_split;
    }
  }
  return false;
}

}  // namespace hip_nvidia

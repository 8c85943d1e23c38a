// Finds, in PTX, code that needs a whole wave but that only part of one may reach.
#pragma once
#include <map>
#include <sstream>
#include <string>

namespace hip_nvidia {

// An NVIDIA wave comes apart in a loop that holds an atomic or a volatile load, until a barrier or a
// __syncwarp. HIP's shuffles and votes begin with `activemask`, and would see only some of its lanes.
//
// Lanes that store to shared or volatile memory and then load from it would miss each other's data.
// Two common things look like that and are right: a loop that stores and has no atomic, which is a
// sum in volatile memory, and the code under a lock, which ends with an exchange.
//
// The search follows the order of the text. Each `int` is the number of the last line of its kind.
inline bool may_split_wave(const std::string& ptx) {
  std::istringstream lines(ptx);
  std::map<std::string, int> labels;
  int number = 0, wait = 0, atomic = 0, store = 0, join = 0, spin = 0, offer = 0;
  bool is_split = false, in_kernel = false, calls_split = false, calls_vote = false;
  bool passes_data = false;
  for (std::string line, word; std::getline(lines, line);) {
    ++number;
    std::istringstream words(line);
    while (words >> word && (word[0] == '@' || word == "{")) continue;
    const auto is = [&](const char* start) { return word.rfind(start, 0) == 0; };
    const auto has = [&](const char* part) { return line.find(part) != line.npos; };
    const bool others_see = has(".shared") || has(".volatile");
    if (has(".entry ") || has(".func ")) {
      if (passes_data) return true;
      calls_split |= is_split && !in_kernel;
      in_kernel = has(".entry "), is_split = false, spin = 0;
    } else if (!words) {
      continue;
    } else if (word.back() == ':') {
      labels[word.substr(0, word.size() - 1) + ';'] = number;
    } else if (is("atom.")) {
      wait = atomic = number;
      if (has(".exch") || has(".cas")) passes_data = false;
    } else if (is("st.")) {
      store = number;
      if (others_see) offer = number;
    } else if (is("ld.")) {
      passes_data |= others_see && join < spin && spin < offer;
      if (is("ld.volatile") || is("ld.relaxed") || is("ld.acquire")) wait = number;
    } else if (is("bar.") || is("barrier.")) {
      if (passes_data) return true;
      join = number, is_split = false;
    } else if (is("bra") && words >> word && labels.count(word)) {
      const int start = labels[word];
      if (wait < start || join > start) continue;
      is_split = true;
      if (atomic > start || store < start) spin = number;
    } else if (is("activemask") || is("call")) {
      if (is_split && (is("activemask") || calls_vote)) return true;
      calls_vote |= is("activemask") && !in_kernel;
      is_split |= is("call") && calls_split;
    }
  }
  return passes_data;
}

}  // namespace hip_nvidia

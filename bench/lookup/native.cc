// Times RE2's Set (-DUSE_RE2) or Hyperscan for native.ts. Usage: native FOLD, where FOLD is 0 or 1.
// Input is batches, each a count and that many lines of ASCII. The first holds expressions, and is answered with 0 once
// they are compiled. The rest hold values, and are answered with milliseconds and each value's last match.
#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <iostream>
#include <memory>
#include <numeric>
#include <string>
#include <vector>

using Lines = std::vector<std::string>;
using Clock = std::chrono::steady_clock;

[[noreturn]] static void giveUp(const std::string& reason) {
  std::cout << "failed: " << reason << std::endl;
  std::exit(0);
}

#ifdef USE_RE2
#include <re2/set.h>

class Matcher {
  std::unique_ptr<RE2::Set> set;
  std::vector<int> matches;

 public:
  explicit Matcher(const Lines& expressions) {
    RE2::Options options(RE2::Latin1);
    options.set_dot_nl(true);
    options.set_log_errors(false);
    options.set_max_mem(1 << 30);
    // An anchored automaton can stop before the end of the value.
    bool anchored = std::all_of(expressions.begin(), expressions.end(), [](auto& e) { return e[0] == '^'; });
    set = std::make_unique<RE2::Set>(options, anchored ? RE2::ANCHOR_START : RE2::UNANCHORED);
    std::string error;
    for (auto& expression : expressions) {
      if (set->Add(expression.substr(anchored ? 1 : 0), &error) < 0) giveUp(error);
    }
    if (!set->Compile()) giveUp("out of memory");
  }

  int lastMatch(const std::string& value) {
    RE2::Set::ErrorInfo error;
    if (set->Match(value, &matches, &error)) return *std::max_element(matches.begin(), matches.end());
    if (error.kind != RE2::Set::kNoError) giveUp("out of memory");
    return -1;
  }
};
#else
#include <hs/hs.h>

class Matcher {
  hs_database_t* database = nullptr;
  hs_scratch_t* scratch = nullptr;

  static int onMatch(unsigned id, unsigned long long, unsigned long long, unsigned, void* context) {
    int* best = static_cast<int*>(context);
    *best = std::max(*best, static_cast<int>(id));
    return 0;
  }

 public:
  explicit Matcher(const Lines& expressions) {
    std::vector<const char*> sources;
    for (auto& expression : expressions) sources.push_back(expression.c_str());
    std::vector<unsigned> flags(sources.size(), HS_FLAG_DOTALL | HS_FLAG_SINGLEMATCH | HS_FLAG_ALLOWEMPTY);
    std::vector<unsigned> ids(sources.size());
    std::iota(ids.begin(), ids.end(), 0);
    hs_compile_error_t* error;
    if (hs_compile_multi(sources.data(), flags.data(), ids.data(), ids.size(), HS_MODE_BLOCK, nullptr, &database,
                         &error) != HS_SUCCESS) {
      giveUp(error->message);
    }
    if (hs_alloc_scratch(database, &scratch) != HS_SUCCESS) giveUp("out of memory");
  }

  int lastMatch(const std::string& value) {
    int best = -1;
    hs_scan(database, value.data(), value.size(), 0, scratch, onMatch, &best);
    return best;
  }
};
#endif

static bool readBatch(Lines& lines) {
  std::string count;
  if (!std::getline(std::cin, count)) return false;
  lines.assign(std::stoul(count), "");
  for (auto& line : lines) std::getline(std::cin, line);
  return true;
}

static double millisecondsSince(Clock::time_point start) {
  return std::chrono::duration<double, std::milli>(Clock::now() - start).count();
}

// Folding the value first leaves the expressions plain literals, which both libraries are fastest on.
static void foldInPlace(std::string& value) {
  for (char& c : value) c = c == '\\' ? '/' : c >= 'A' && c <= 'Z' ? c | 0x20 : c;
}

int main(int argc, char** argv) {
  std::ios::sync_with_stdio(false);
  bool fold = argc > 1 && argv[1][0] == '1';
  Lines lines;
  if (!readBatch(lines)) return 1;
  Matcher matcher(lines);
  std::cout << 0 << std::endl;

  while (readBatch(lines)) {
    std::vector<int> answers(lines.size());
    auto start = Clock::now();
    for (size_t i = 0; i < lines.size(); i++) {
      if (fold) foldInPlace(lines[i]);
      answers[i] = matcher.lastMatch(lines[i]);
    }
    std::cout << millisecondsSince(start);
    for (int answer : answers) std::cout << ' ' << answer;
    std::cout << std::endl;
  }
}

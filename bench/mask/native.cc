// Times Hyperscan's literal mode for sections/mask.ts. Input is a count and that many lines of literals, then a size
// and that many bytes of text. Each further line asks for a scan, and is answered with milliseconds and a match count.
#include <hs/hs.h>

#include <chrono>
#include <iostream>
#include <numeric>
#include <string>
#include <vector>

static int onMatch(unsigned, unsigned long long, unsigned long long, unsigned, void* matches) {
  ++*static_cast<size_t*>(matches);
  return 0;
}

static size_t readNumber() {
  std::string line;
  std::getline(std::cin, line);
  return std::stoul(line);
}

int main() {
  std::ios::sync_with_stdio(false);
  std::vector<std::string> literals(readNumber());
  std::vector<const char*> starts;
  std::vector<size_t> sizes;
  for (auto& literal : literals) {
    std::getline(std::cin, literal);
    starts.push_back(literal.data());
    sizes.push_back(literal.size());
  }
  std::string text(readNumber(), '\0');
  std::cin.read(text.data(), text.size());

  std::vector<unsigned> flags(literals.size()), ids(literals.size());
  std::iota(ids.begin(), ids.end(), 0);
  hs_database_t* database = nullptr;
  hs_scratch_t* scratch = nullptr;
  hs_compile_error_t* error = nullptr;
  if (hs_compile_lit_multi(starts.data(), flags.data(), ids.data(), sizes.data(), literals.size(), HS_MODE_BLOCK,
                           nullptr, &database, &error) != HS_SUCCESS) {
    std::cerr << error->message << std::endl;
    return 1;
  }
  if (hs_alloc_scratch(database, &scratch) != HS_SUCCESS) return 1;

  for (std::string line; std::getline(std::cin, line);) {
    size_t matches = 0;
    auto start = std::chrono::steady_clock::now();
    if (hs_scan(database, text.data(), text.size(), 0, scratch, onMatch, &matches) != HS_SUCCESS) return 1;
    std::chrono::duration<double, std::milli> taken = std::chrono::steady_clock::now() - start;
    std::cout << taken.count() << ' ' << matches << std::endl;
  }
}

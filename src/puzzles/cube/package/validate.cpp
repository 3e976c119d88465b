// Checks an input to the byte. The status is 42 if it is valid, else 43.
#include <algorithm>
#include <iostream>
#include <map>
#include <regex>
#include <vector>

#include "cube.h"

void require(bool holds, const char* rule) {
  if (holds) return;
  std::cerr << "broken rule: " << rule << "\n";
  std::exit(43);
}

std::string line(const std::regex& form) {
  std::string text;
  require(std::getline(std::cin, text) && !std::cin.eof(), "every line is there, with its end");
  require(text.size() < 80 && std::regex_match(text, form), "every line has its exact form");
  return text;
}

// The places of each piece with so many stickers. They start with that on the up or down face, or
// else on the front or back, and go clockwise round a corner.
std::vector<std::vector<int>> pieces(size_t stickers) {
  std::map<Point, std::vector<int>> by_middle;
  for (int axis : {1, 2, 0})
    for (int place = 0; place < 54; place++) {
      Point point = point_of(place);
      if (std::abs(point[axis]) != 3) continue;
      point[axis] = point[axis] / 3 * 2;
      by_middle[point].push_back(place);
    }
  std::vector<std::vector<int>> found;
  for (auto [middle, places] : by_middle) {
    if (middle[0] * middle[1] * middle[2] > 0) std::swap(places[1], places[2]);
    if (places.size() == stickers) found.push_back(places);
  }
  return found;
}

// The parity of the order of the edges (2 stickers) or the corners (3).
int parity(const std::string& cube, size_t stickers) {
  std::vector<std::string> homes, present;
  for (const auto& places : pieces(stickers)) {
    homes.emplace_back(), present.emplace_back();
    for (int place : places) {
      homes.back() += cube[CENTER[face_of(place)]];
      present.back() += cube[place];
    }
  }
  std::vector<size_t> order;
  size_t twists = 0, inversions = 0;
  for (const std::string& piece : present) {
    size_t home = 0;
    while (home < homes.size() && (piece + piece).find(homes[home]) == piece.npos) home++;
    require(home < homes.size(), "every piece is one of the cube's");
    require(!std::count(order.begin(), order.end(), home), "no piece occurs twice");
    twists += (piece + piece).find(homes[home]);
    for (size_t earlier : order) inversions += earlier > home;
    order.push_back(home);
  }
  require(twists % stickers == 0, "no lone edge is flipped, and no lone corner is twisted");
  return inversions % 2;
}

int main() {
  const std::regex count("[1-9]|10"), narrow(" {5}( [bgorwy]){3}");
  const std::regex wide("[bgorwy]( [bgorwy]){11}");
  for (int cases = std::stoi(line(count)); cases > 0; cases--) {
    std::string cube, centers;
    for (int row = 0; row < 9; row++) cube += line(row / 3 == 1 ? wide : narrow);
    cube.erase(std::remove(cube.begin(), cube.end(), ' '), cube.end());
    for (int place : CENTER) centers += cube[place];
    std::sort(centers.begin(), centers.end());
    require(centers == "bgorwy", "the six centers differ");
    require(parity(cube, 2) == parity(cube, 3), "no lone pair of pieces is swapped");
  }
  require(std::cin.peek() == EOF, "nothing follows the last case");
  return 42;
}

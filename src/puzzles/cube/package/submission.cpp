
#include <iostream>

bool is_goal(const std::string& cube) {
#ifdef ASSUMES_THE_COLORS
  for (int face = 0; face < 6; face++)
    if (cube[CENTER[face]] != "rgbowy"[face]) return false;
#endif
  return is_solved(cube);
}

bool search(const std::string& cube, int left, std::string& turns) {
  if (left == 0) return is_goal(cube);
  for (int face = 0; face < 6; face++)
    for (int direction : {1, -1})
      if (search(turned(cube, face, direction), left - 1, turns)) {
        turns = std::to_string(face) + " " + std::to_string(direction) + "\n" + turns;
        return true;
      }
  return false;
}

int main() {
  int cases;
  std::cin >> cases;
  while (cases--) {
    std::string cube = read_cube(std::cin), turns;
    int length = 0;
    while (length <= 5 && !search(cube, length, turns)) length++;
    std::cout << (length <= 5 ? length : -1) << "\n" << turns;
  }
}

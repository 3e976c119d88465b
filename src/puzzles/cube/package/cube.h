// A cube as the 54 letters of its net, in reading order.
#include <array>
#include <istream>
#include <string>

using Point = std::array<int, 3>;  // right, up, front; the faces lie 3 from the middle

const Point OUTWARD[6] = {{-1, 0, 0}, {0, 0, 1}, {1, 0, 0}, {0, 0, -1}, {0, 1, 0}, {0, -1, 0}};
const int CENTER[6] = {22, 25, 28, 31, 4, 49};

inline int face_of(int place) { return place < 9 ? 4 : place < 45 ? (place - 9) % 12 / 3 : 5; }

inline Point point_of(int place) {
  int row = place < 9 ? place / 3 : place < 45 ? (place - 9) / 12 : (place - 45) / 3;
  int across = 2 * (place % 3 - 1), up = 2 * (1 - row);
  const Point points[6] = {{-3, up, across},  {across, up, 3},  {3, up, -across},
                           {-across, up, -3}, {across, 3, -up}, {across, -3, up}};
  return points[face_of(place)];
}

inline int place_at(Point point) {
  int place = 0;
  while (point_of(place) != point) place++;
  return place;
}

// `direction` is 1 for clockwise, and -1 for counterclockwise.
inline std::string turned(const std::string& cube, int face, int direction) {
  static const auto clockwise = [] {
    std::array<std::array<int, 54>, 6> to;
    for (int f = 0; f < 6; f++)
      for (int place = 0; place < 54; place++) {
        auto [a, b, c] = OUTWARD[f];
        auto [x, y, z] = point_of(place);
        int h = a * x + b * y + c * z;
        Point moved{a * h - b * z + c * y, b * h - c * x + a * z, c * h - a * y + b * x};
        to[f][place] = h < 2 ? place : place_at(moved);
      }
    return to;
  }();
  std::string after = cube;
  for (int place = 0; place < 54; place++) {
    if (direction == 1) after[clockwise[face][place]] = cube[place];
    else after[place] = cube[clockwise[face][place]];
  }
  return after;
}

inline bool is_solved(const std::string& cube) {
  for (int place = 0; place < 54; place++)
    if (cube[place] != cube[CENTER[face_of(place)]]) return false;
  return true;
}

inline std::string read_cube(std::istream& input) {
  std::string cube(54, ' ');
  for (char& letter : cube) input >> letter;
  return cube;
}

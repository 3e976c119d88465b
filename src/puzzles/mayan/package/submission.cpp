// Depth-first search in move order, with a lower bound and a memory of dead ends.
#include <algorithm>
#include <array>
#include <iostream>
#include <set>
#include <string>

using Board = std::array<std::array<char, 7>, 5>;
using Spread = std::array<int, 5>;  // the blocks of one color in each column

// Whether level runs can cover exactly those columns that have too few blocks for an upright one.
bool could_vanish(const Spread& spread, Spread covered = {}) {
  int x = 0;
  while (x < 5 && (spread[x] > 2 || covered[x] == spread[x])) x++;
  for (int from = 0; from <= x; from++)
    for (int to = std::max(x, from + 2); to < 5; to++) {
      Spread next = covered;
      bool fits = true;
      for (int i = from; i <= to; i++) fits &= ++next[i] <= spread[i];
      if (fits && could_vanish(spread, next)) return true;
    }
  return x == 5;
}

// Whether so many sideways steps could let a color vanish. Only a move takes a block sideways.
bool is_within(const Spread& spread, int steps) {
  static signed char known[32][1 << 15];
  int key = 0;
  for (int count : spread) key = 8 * key + count;
  if (!known[steps][key]) {
    bool is_so = could_vanish(spread);
    for (int x = 0; x < 5; x++)
      for (int to : {x - 1, x + 1})
        if (!is_so && steps && spread[x] && to >= 0 && to < 5 && spread[to] < 7) {
          Spread next = spread;
          next[x]--, next[to]++;
          is_so = is_within(next, steps - 1);
        }
    known[steps][key] = is_so ? 1 : -1;
  }
  return known[steps][key] > 0;
}

// A move takes two blocks, of different colors, one step each.
bool is_hopeless(const Board& board, int left) {
  Spread spreads[11] = {};
  for (int x = 0; x < 5; x++)
    for (int color : board[x]) spreads[color][x]++;
  int sum = 0;
  for (int color = 1; color <= 10; color++)
    for (int steps = 0; !is_within(spreads[color], steps); steps++, sum++)
      if (steps == left) return true;
  return sum > 2 * left;
}

void settle(Board& board) {
  for (Board before{}; board != before;) {
    for (auto& column : board) std::fill(std::remove(column.begin(), column.end(), 0), column.end(), 0);
    before = board;
    for (int x = 0; x < 5; x++)
      for (int y = 0; y < 7 && before[x][y]; y++) {
        if (x < 3 && before[x + 1][y] == before[x][y] && before[x + 2][y] == before[x][y])
          board[x][y] = board[x + 1][y] = board[x + 2][y] = 0;
        if (y < 5 && before[x][y + 1] == before[x][y] && before[x][y + 2] == before[x][y])
          board[x][y] = board[x][y + 1] = board[x][y + 2] = 0;
      }
  }
}

std::set<std::pair<Board, int>> seen;
std::string moves;

bool search(const Board& board, int left) {
  if (left == 0) return board == Board{};
  if (is_hopeless(board, left) || !seen.insert({board, left}).second) return false;
  for (int x = 0; x < 5; x++)
    for (int y = 0; y < 7 && board[x][y]; y++)
      for (int g : {1, -1}) {
        // A swap to the left is the neighbor's swap to the right, which came earlier.
        if (x + g < 0 || x + g > 4 || (g == -1 && board[x - 1][y])) continue;
#ifdef SKIPS_SWAPS_OF_ONE_COLOR
        if (board[x][y] == board[x + g][y]) continue;
#endif
        Board next = board;
        std::swap(next[x][y], next[x + g][y]);
        settle(next);
        if (!search(next, left - 1)) continue;
        moves = std::to_string(x) + " " + std::to_string(y) + " " + std::to_string(g) + "\n" + moves;
        return true;
      }
  return false;
}

int main() {
  int n;
  Board board{};
  std::cin >> n;
  for (auto& column : board)
    for (int y = 0, color; std::cin >> color && color; y++) column[y] = color;
  std::cout << (search(board, n) ? moves : "-1\n");
}

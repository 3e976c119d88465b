// A baseline for the 15-puzzle: A* with the Manhattan bound, never undoing the last move. It uses the
// techniques of Burns, Hatem, Leighton and Ruml (2012): packed boards, an incremental bound, pooled
// nodes, a hash table that is chained through them, and a queue of buckets.
//
// It reads sixteen numbers for each puzzle and prints "length nodes stored". The blank is 0, and the
// goal is 0 1 2 ... 15.
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <vector>

struct Node {
  uint64_t board;  // The tile in each cell, in four bits.
  uint32_t parent;
  uint32_t next;  // The next node in this one's chain, or 0.
  uint8_t depth, bound, blank, previous_blank;
};

static const int MOST = 96;   // No depth or cost is this high.
static int distance[16][16];  // The Manhattan distance between two cells.
static int neighbors[16][5];  // The cells next to each cell, followed by -1.

// These keep their memory from one puzzle to the next. Node 0 is not used.
static std::vector<Node> pool;
static std::vector<uint32_t> chains;
static std::vector<uint32_t> open[MOST][MOST];  // By cost, then by depth.
static int shift;

static uint32_t &chain_of(uint64_t board) { return chains[board * 0x9e3779b97f4a7c15 >> shift]; }

static void rehash(int bits) {
  shift = 64 - bits;
  chains.assign(size_t(1) << bits, 0);
  for (uint32_t id = 1; id < pool.size(); id++) {
    if (id + 16 < pool.size()) __builtin_prefetch(&chain_of(pool[id + 16].board));
    pool[id].next = chain_of(pool[id].board);
    chain_of(pool[id].board) = id;
  }
}

static int search(Node start, long long &nodes) {
  for (auto &by_depth : open)
    for (auto &bucket : by_depth) bucket.clear();
  pool.assign(2, start);
  rehash(16);
  open[start.bound][0].push_back(1);
  // The bound is consistent, so the cost never falls.
  for (int cost = start.bound;; cost += 2) {
    for (int depth = cost; depth >= 0;) {
      if (open[cost][depth].empty()) {
        depth--;
        continue;
      }
      const uint32_t parent = open[cost][depth].back();
      open[cost][depth].pop_back();
      const Node node = pool[parent];
      if (node.depth != depth) continue;  // It has been reached by a shorter path since.
      if (2 * pool.size() > chains.size()) rehash(65 - shift);

      Node children[4];
      int count = 0;
      for (const int *cell = neighbors[node.blank]; *cell >= 0; cell++) {
        if (*cell == node.previous_blank) continue;
        const uint64_t tile = node.board >> 4 * *cell & 15;
        const uint64_t board = node.board ^ tile << 4 * *cell ^ tile << 4 * node.blank;
        const int bound = node.bound - distance[tile][*cell] + distance[tile][node.blank];
        nodes++;
        if (bound == 0) return depth + 1;
        __builtin_prefetch(&chain_of(board));
        children[count++] = {board,          parent,         0,         uint8_t(depth + 1),
                             uint8_t(bound), uint8_t(*cell), node.blank};
      }
      for (Node *child = children; child < children + count; child++) {
        uint32_t &first = chain_of(child->board);
        uint32_t id = first;
        while (id && pool[id].board != child->board) id = pool[id].next;
        if (id && pool[id].depth <= child->depth) continue;
        if (id) {
          child->next = pool[id].next;
          pool[id] = *child;
        } else {
          child->next = first;
          first = id = pool.size();
          pool.push_back(*child);
        }
        open[child->depth + child->bound][child->depth].push_back(id);
      }
      depth++;
    }
  }
}

int main() {
  for (int a = 0; a < 16; a++) {
    for (int b = 0; b < 16; b++) distance[a][b] = abs(a / 4 - b / 4) + abs(a % 4 - b % 4);
    int *next = neighbors[a];
    for (int b = 0; b < 16; b++)  // up, left, right, down
      if (distance[a][b] == 1) *next++ = b;
    *next = -1;
  }
  for (;;) {
    Node start = {0, 0, 0, 0, 0, 0, 16};
    for (int cell = 0, tile; cell < 16; cell++) {
      if (scanf("%d", &tile) != 1) return 0;
      start.board |= uint64_t(tile) << 4 * cell;
      if (tile) start.bound += distance[tile][cell];
      else start.blank = cell;
    }
    long long nodes = 0;
    const int length = start.bound ? search(start, nodes) : 0;
    printf("%d %lld %zu\n", length, nodes, start.bound ? pool.size() - 1 : 1);
  }
}

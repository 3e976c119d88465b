// Checks an input to the byte. The status is 42 if it is valid, else 43.
#include <iostream>
#include <regex>
#include <sstream>

void require(bool holds, const char* rule) {
  if (holds) return;
  std::cerr << "broken rule: " << rule << "\n";
  std::exit(43);
}

std::string line(const char* form) {
  std::string text;
  require(std::getline(std::cin, text) && !std::cin.eof(), "every line is there, with its end");
  require(text.size() < 80 && std::regex_match(text, std::regex(form)), "lines have their form");
  return text;
}

int main() {
  require(std::stoi(line("[1-9][0-9]?")) <= MOST_MOVES, "n is at most MOST_MOVES");
  int board[5][8] = {};
  for (int x = 0; x < 5; x++) {
    std::istringstream column(line("(([1-9]|10) ){0,7}0"));
    for (int y = 0, color; column >> color && color; y++) {
      board[x][y] = color;
      require(y < 2 || board[x][y - 1] != color || board[x][y - 2] != color, "no upright run");
      require(x < 2 || board[x - 1][y] != color || board[x - 2][y] != color, "no level run");
    }
  }
  require(std::cin.peek() == EOF, "nothing follows the last column");
  return 42;
}

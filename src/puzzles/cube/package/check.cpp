// Accepts any solution that is as short as the judges'.
// Usage: check INPUT ANSWER FEEDBACK_FOLDER < OUTPUT. The status is 42 if it is right, else 43.
#include <fstream>
#include <iostream>

#include "cube.h"

// The empty text if the output is right.
std::string fault(std::istream& input, std::istream& answer, std::istream& output) {
  int cases;
  input >> cases;
  for (int number = 1; number <= cases; number++) {
    std::string cube = read_cube(input), where = "case " + std::to_string(number) + ": ";
    std::string length, face, direction;
    int best;
    answer >> best;
    if (!(output >> length)) return where + "no answer";
    if (length != std::to_string(best)) return where + "the length is not " + std::to_string(best);
    for (int turn = 0; turn < best; turn++) {
      answer >> face >> direction;
      if (!(output >> face >> direction)) return where + "too few turns";
      if (face.size() != 1 || face < "0" || face > "5" || (direction != "1" && direction != "-1"))
        return where + "no such turn";
      cube = turned(cube, std::stoi(face), std::stoi(direction));
    }
    if (best >= 0 && !is_solved(cube)) return where + "the turns do not solve the cube";
  }
  std::string rest;
  return output >> rest ? "output follows the last case" : "";
}

int main(int count, char** arguments) {
  if (count < 4) return 1;
  std::ifstream input(arguments[1]), answer(arguments[2]);
  if (!input || !answer) return 1;
  std::string message = fault(input, answer, std::cin);
  if (message.empty()) return 42;
  std::ofstream(std::string(arguments[3]) + "/judgemessage.txt") << message << "\n";
  return 43;
}

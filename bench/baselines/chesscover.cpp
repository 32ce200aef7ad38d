// ChessCover as a contestant would solve it: walk each piece's rays on an array.
// Build: g++ -O3 -march=native chesscover.cpp
// Usage: PROGRAM FILE, where blank lines separate the boards. Prints each board's count of safe squares.
#include <cstring>

#include "io.hpp"

namespace {

constexpr int MAX_SIDE = 1024;
// A margin as wide as a knight's jump stops every ray, so no step needs a bounds check.
constexpr int MARGIN = 2;
constexpr char WALL = 0;
constexpr int CAPACITY = (MAX_SIDE + MARGIN) * (MAX_SIDE + 2 * MARGIN + 1);

char cellStore[CAPACITY];
bool attackedStore[CAPACITY];
// The first square of the board, with room above it for the margin at any width.
constexpr int ORIGIN = MARGIN * (MAX_SIDE + MARGIN) + MARGIN;
char* const cells = cellStore + ORIGIN;
bool* const attacked = attackedStore + ORIGIN;

struct Size {
  int width, height;
  int stride() const { return width + MARGIN; }
};

// Reads one board into `cells`; its height is 0 at the end of the input.
Size readBoard() {
  Size size{0, 0};
  char* row = cells;
  int c = io::getVisible();
  while (c > ' ') {
    if (size.height == MAX_SIDE) io::fail("a board is too tall");
    int length = 0;
    for (; c > ' '; c = io::get()) {
      if (length == MAX_SIDE) io::fail("a board is too wide");
      row[length++] = static_cast<char>(c);
    }
    if (size.height++ == 0) size.width = length;
    if (length != size.width) io::fail("a board's rows differ in length");
    std::memset(row + length, WALL, MARGIN);
    row += size.stride();
    while (c != '\n' && c != EOF) c = io::get();
    c = io::get();
  }
  // A taller board may have left its pieces here.
  std::memset(row, WALL, size.stride());
  return size;
}

void walk(int square, int step) {
  for (square += step; cells[square] == 'U'; square += step) attacked[square] = true;
}

void walkBothWays(int square, int step) {
  walk(square, step);
  walk(square, -step);
}

void jumpBothWays(int square, int step) {
  attacked[square + step] = true;
  attacked[square - step] = true;
}

int countSafe(Size size) {
  const int down = size.stride();
  const int end = size.height * down;
  std::memset(attacked, 0, end);
  for (int square = 0; square < end; square++) {
    const char piece = cells[square];
    if (piece == 'U' || piece == WALL) continue;
    if (piece == 'Q' || piece == 'R') {
      walkBothWays(square, 1);
      walkBothWays(square, down);
    }
    if (piece == 'Q' || piece == 'B') {
      walkBothWays(square, down - 1);
      walkBothWays(square, down + 1);
    } else if (piece == 'P') {
      jumpBothWays(square, down - 1);
      jumpBothWays(square, down + 1);
    } else if (piece == 'K') {
      jumpBothWays(square, down - 2);
      jumpBothWays(square, down + 2);
      jumpBothWays(square, 2 * down - 1);
      jumpBothWays(square, 2 * down + 1);
    }
  }
  int safe = 0;
  for (int square = 0; square < end; square++) safe += (cells[square] == 'U') & !attacked[square];
  return safe;
}

void putLine(int number) {
  char digits[10];
  int length = 0;
  do {
    digits[length++] = static_cast<char>('0' + number % 10);
    number /= 10;
  } while (number > 0);
  while (length > 0) io::put(digits[--length]);
  io::put('\n');
}

}  // namespace

int main(int argc, char** argv) {
  io::open(argc, argv);
  for (Size size = readBoard(); size.height > 0; size = readBoard()) putLine(countSafe(size));
  io::flush();
}

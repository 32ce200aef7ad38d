// UVa 1589 as a contestant would solve it: try the black general's steps, and look outwards from each for an attacker.
// Build: g++ -O3 -march=native uva.cpp
// Usage: PROGRAM FILE. Prints YES for each case in which Black has no move, else NO.
#include <cstring>

#include "io.hpp"

namespace {

constexpr int ROWS = 10, COLUMNS = 9;
constexpr int STEPS[4][2] = {{1, 0}, {0, 1}, {0, -1}, {-1, 0}};
constexpr int DIAGONALS[4][2] = {{1, 1}, {1, -1}, {-1, 1}, {-1, -1}};

// Red's letters, or 0, counted from (1,1). The black general is left off, so that it shields no square behind it.
char board[ROWS + 1][COLUMNS + 1];

bool onBoard(int row, int column) { return row >= 1 && row <= ROWS && column >= 1 && column <= COLUMNS; }

bool inBlackPalace(int row, int column) { return row >= 1 && row <= 3 && column >= 4 && column <= 6; }

bool isHorse(int row, int column) { return onBoard(row, column) && board[row][column] == 'H'; }

// Moves (row, column) to the next piece in a direction and returns it, or 0 at the edge.
char nextPiece(int& row, int& column, int down, int right) {
  for (row += down, column += right; onBoard(row, column); row += down, column += right) {
    if (board[row][column]) return board[row][column];
  }
  return 0;
}

// A piece on the point itself is never looked at: the general would have captured it.
bool isAttacked(int row, int column) {
  for (const auto& [down, right] : STEPS) {
    int r = row, c = column;
    const char first = nextPiece(r, c, down, right);
    // The red general keeps to its palace, so it can only be met along a file.
    if (first == 'R' || first == 'G') return true;
    if (first && nextPiece(r, c, down, right) == 'C') return true;
  }
  // Seen from its target, a horse's leg is a diagonal neighbour.
  for (const auto& [down, right] : DIAGONALS) {
    const int r = row + down, c = column + right;
    if (onBoard(r, c) && !board[r][c] && (isHorse(r + down, c) || isHorse(r, c + right))) return true;
  }
  return false;
}

bool hasMove(int row, int column) {
  // Facing generals: Black captures.
  if (int r = row, c = column; nextPiece(r, c, 1, 0) == 'G') return true;
  for (const auto& [down, right] : STEPS) {
    if (inBlackPalace(row + down, column + right) && !isAttacked(row + down, column + right)) return true;
  }
  return false;
}

// The next number, or EOF.
int readNumber() {
  int c = io::getVisible();
  if (c == EOF) return EOF;
  int number = 0;
  for (; c >= '0' && c <= '9'; c = io::get()) number = number * 10 + (c - '0');
  return number;
}

}  // namespace

int main(int argc, char** argv) {
  io::open(argc, argv);
  for (int pieces = readNumber(); pieces != EOF; pieces = readNumber()) {
    const int row = readNumber();
    const int column = readNumber();
    // `0 0 0` closes a list, but another may follow in joined files.
    if (pieces == 0) continue;
    if (!inBlackPalace(row, column)) io::fail("the black general is outside its palace");

    std::memset(board, 0, sizeof board);
    while (pieces-- > 0) {
      const int letter = io::getVisible();
      const int r = readNumber();
      const int c = readNumber();
      if (!onBoard(r, c)) io::fail("a piece is off the board");
      board[r][c] = static_cast<char>(letter);
    }
    for (const char* answer = hasMove(row, column) ? "NO\n" : "YES\n"; *answer; answer++) io::put(*answer);
  }
  io::flush();
}

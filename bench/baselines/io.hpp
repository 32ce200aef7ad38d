// Block-buffered input and output, so that the baselines are timed on solving and not on stdio.
#pragma once

#include <cstdio>
#include <cstdlib>

namespace io {

constexpr size_t BLOCK = 1 << 16;

inline FILE* input;
inline char inBuffer[BLOCK], outBuffer[BLOCK];
inline size_t inNext, inEnd, outEnd;

[[noreturn]] inline void fail(const char* message, int status = 1) {
  std::fprintf(stderr, "%s\n", message);
  std::exit(status);
}

inline void open(int argc, char** argv) {
  if (argc != 2) fail("usage: PROGRAM FILE", 2);
  input = std::fopen(argv[1], "rb");
  if (!input) fail("cannot open the input", 2);
}

// The next byte, or EOF.
inline int get() {
  if (inNext == inEnd) {
    inNext = 0;
    inEnd = std::fread(inBuffer, 1, BLOCK, input);
    if (inEnd == 0) return EOF;
  }
  return static_cast<unsigned char>(inBuffer[inNext++]);
}

// The next byte that is not white space, or EOF.
inline int getVisible() {
  int c = get();
  while (c != EOF && c <= ' ') c = get();
  return c;
}

inline void flush() {
  if (std::fwrite(outBuffer, 1, outEnd, stdout) != outEnd) fail("cannot write the output", 3);
  outEnd = 0;
}

inline void put(char c) {
  if (outEnd == BLOCK) flush();
  outBuffer[outEnd++] = c;
}

}  // namespace io

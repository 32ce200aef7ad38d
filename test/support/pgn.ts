// Small games for tests to vary.

export const game = (moves: string, tags = '') => `[Event "A"]\n${tags}\n${moves}\n\n`;
export const from = (fen: string) => `[FEN "${fen}"]\n`;

const PROMOTING = from('7k/P7/8/8/8/8/8/K7 w - - 0 30');

/** The code, tags and moves of each, the line of its fault, and its message. */
export const BAD_GAMES = [
  ['illegal-move', '', '1. e4 e5\n2. Ke3 Ke7', 4, /White's move 2, "Ke3", is illegal/],
  ['illegal-move', '', '1. e4 e5 2. O-O', 3, /"O-O"/],
  ['illegal-move', '', '1. e4 d5 2. d5', 3, /"d5"/],
  ['illegal-move', '', '1. e4 f5 2. Qh5+ --', 3, /Black's move 2, "--"/],
  ['illegal-move', PROMOTING, '30. a8', 4, /move 30, "a8"/],
  ['illegal-move', PROMOTING, '30. Kb1Q', 4, /"Kb1Q"/],
  ['illegal-move', PROMOTING, '30. a8=K', 4, /"a8=K"/],
  ['ambiguous-move', '', '1. d4 d5 2. Nf3 Nf6 3. Nd2', 3, /"Nd2", fits more/],
  ['bad-move', '', '1. e4 e5 2. Sf3', 3, /White's move 2, "Sf3", cannot be read/],
  ['bad-move', '', '1. e4 **e5**', 3, /"\*\*e5/],
  ['bad-move', '', '1. e4 @e5', 3, /"@e5"/],
  ['bad-move', '', '1. e4 ¤f6', 3, /"¤f6"/],
  ['bad-move', '', '1. e4e5Nf3', 3, /"e4e5Nf3"/],
  ['bad-move', '', '1. 5254 5755', 3, /"5254"/],
  ['bad-move', '', '1. e4 e5 2. Nf3 ) Nc6', 3, /"\)"/],
  ['unclosed-comment', '', '1. e4\n{ oops e5 *', 4, /"{ oops e5 \*" before Black's move 1/],
  ['unclosed-comment', '', '1. e4 (1. d4\n{ oops) e5', 4, /never closed/],
  ['unclosed-variation', '', '1. e4 (1. d4 (1. c4) e5', 3, /"\(1\. d4/],
  ['variation-too-deep', '', `1. e4 ${'('.repeat(257)}${')'.repeat(257)}`, 3, /limit of 256/],
  ['illegal-start', from('4k3/8/8/8/8/8/8/4R1K1 w - - 0 1'), '1. Kg2', 2, /illegal/],
  ['illegal-start', from('8/8/8/8/8/8/8/8 w - - 0 1'), '*', 2, /illegal/],
  ['rank-count', from('4k3/8/4K3 w'), '1. Kd6', 2, /3 ranks/],
  ['bad-tag', '[FEN "4k3/8/8/8/8/8/8/4K3 w\n', '1. e4', 2, /malformed/],
  ['unsupported-variant', '[Variant "King of the Hill"]\n', '1. e4', 2, /"King of the Hill"/],
  ['unsupported-variant', '[Variant "Chess9600"]\n', '1. e4', 2, /"Chess9600"/],
];

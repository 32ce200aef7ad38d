export const PIECE_NAMES = {
  chess: { K: 'king', Q: 'queen', R: 'rook', B: 'bishop', N: 'knight', P: 'pawn' },
  xiangqi: { K: 'general', R: 'chariot', C: 'cannon', N: 'horse', B: 'elephant', A: 'advisor', P: 'soldier' },
};

/** The columns of each row's move and material, from the FENs and moves of a seeded game. */
export function moveColumnsOf(rules: keyof typeof PIECE_NAMES, { rows }) {
  const names = PIECE_NAMES[rules];
  const piecesOf = (fen: string, side: string) => {
    const letters = Object.keys(names).map((letter) => (side === 'w' ? letter : letter.toLowerCase()));
    return letters
      .flatMap((letter) => [...fen.split(' ')[0]].filter((other) => other === letter))
      .join('')
      .toUpperCase();
  };
  const positions = rows.map(({ board }) => board.split(' ', 4).join());
  return rows.map(({ board, move, move_san: san = '' }, ply) => {
    const [placement, side, , , halfmove] = board.split(' ');
    const ranks = placement
      .replace(/\d/g, (gap) => '.'.repeat(gap))
      .split('/')
      .reverse();
    const letter = move && ranks[move[1] - (rules === 'chess' ? 1 : 0)][move.charCodeAt(0) - 97];
    const [before, after] = [board, rows[ply + 1]?.board ?? board].map((fen) =>
      piecesOf(fen, side === 'w' ? 'b' : 'w'),
    );
    return {
      from: move?.slice(0, 2) ?? null,
      to: san?.startsWith('O-O') ? (san.startsWith('O-O-O') ? 'c' : 'g') + move[1] : (move?.slice(2, 4) ?? null),
      piece: names[letter?.toUpperCase()] ?? null,
      captured: names[[...before].find((letter, at) => letter !== after[at])] ?? null,
      promotion: names[move?.[4]?.toUpperCase()] ?? null,
      repetitions: positions.slice(0, ply).filter((position) => position === positions[ply]).length,
      halfmove: Number(halfmove),
      signature: `${piecesOf(board, 'w')}v${piecesOf(board, 'b')}`,
    };
  });
}

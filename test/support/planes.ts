const BOARDS = { chess: { kinds: 'PNBRQK', area: 64 }, xiangqi: { kinds: 'PNBRCAK', area: 90 } };

/** The `pieces` planes of a FEN, or zeros without one. Turning swaps the colours and mirrors the ranks. */
export function piecePlanes(rules: keyof typeof BOARDS, fen = '', isTurned = false): Buffer {
  const { kinds, area } = BOARDS[rules];
  const letters = isTurned ? kinds.toLowerCase() + kinds : kinds + kinds.toLowerCase();
  const ranks = fen.split(' ')[0].split('/');
  const squares = (isTurned ? ranks : ranks.reverse()).join('').replace(/\d/g, (gap) => '.'.repeat(Number(gap)));
  const planes = Buffer.alloc(letters.length * area);
  for (const [square, letter] of [...squares].entries())
    if (letter !== '.') planes[letters.indexOf(letter) * area + square] = 1;
  return planes;
}

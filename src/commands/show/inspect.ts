// What the page says of one square, and of the pins.

import { squareName } from '../../render/coordinates.js';
import { type Inspection, isWhite, type Pin, type Scene } from '../../render/scene.js';
import { plural } from '../../text.js';
import { listed, Namer } from './phrases.js';
import { attackersOf, attacksOf } from './queries.js';

const MOST_NAMED_SQUARES = 14;

const byName = (a: string, b: string): number => a.localeCompare(b, 'en', { numeric: true });
const sentence = (words: string): string => `${words.charAt(0).toUpperCase()}${words.slice(1)}.`;

export function inspect(scene: Scene, square: number): Inspection {
  const { rules, pieces } = scene;
  const namer = new Namer(scene, pieces);
  const piece = pieces[square];
  const attackers = attackersOf(scene, pieces, square);
  if (!piece) {
    const names = listed(attackers.map((from) => namer.namedWithSide(from)));
    const name = squareName(scene, square);
    return {
      square,
      attacks: [],
      attackers,
      summary: names ? `${name} is attacked by ${names}.` : `Nothing attacks ${name}.`,
    };
  }

  const attacks = attacksOf(scene, pieces, square);
  const targets =
    attacks.length > MOST_NAMED_SQUARES
      ? plural(attacks.length, rules === 'xiangqi' ? 'point' : 'square')
      : listed(attacks.map((to) => squareName(scene, to)).sort(byName));
  const isFriend = (from: number): boolean => rules !== 'chesscover' && isWhite(namer.at(from)) === isWhite(piece);
  const by = (verb: string, squares: number[]): string[] =>
    squares.length ? [`it is ${verb} by ${listed(squares.map((from) => namer.attacker(from, square)))}`] : [];
  const parts = [
    `${namer.namedWithSide(square)} attacks ${targets || 'nothing'}`,
    ...by(
      'attacked',
      attackers.filter((from) => !isFriend(from)),
    ),
    ...by('defended', attackers.filter(isFriend)),
  ];
  return { square, attacks, attackers, summary: parts.map(sentence).join(' ') };
}

/** Takes one of the squares of the `pins` column, and finds what its piece holds off. */
export function explainPin(scene: Scene, pinned: number): Pin {
  const { pieces } = scene;
  const namer = new Namer(scene, pieces);
  const white = isWhite(namer.at(pinned));
  const [king, enemyKing] = [pieces.indexOf(white ? 'K' : 'k'), pieces.indexOf(white ? 'k' : 'K')];
  const before = attackersOf(scene, pieces, king);
  const pinners = attackersOf(scene, pieces.with(pinned, ''), king).filter(
    (from) => isWhite(namer.at(from)) !== white && !before.includes(from),
  );
  const cause = pinners.length
    ? `is pinned to its ${namer.kind(king)} by ${listed(pinners.map((from) => namer.named(from)))}`
    : 'keeps the generals from facing each other';
  const reason = sentence(`${namer.namedWithSide(pinned)} ${cause}`);
  return { pinned, king, pinners: pinners.length ? pinners : [enemyKing], reason };
}

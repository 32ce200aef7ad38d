// Turns a FEN into a row of the Lichess puzzle database: its ten fields, with made-up values of varying length.

export const PUZZLE_HEADER =
  'PuzzleId,FEN,Moves,Rating,RatingDeviation,Popularity,NbPlays,Themes,GameUrl,OpeningTags'.split(',');

const ID_LETTERS = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789';
const THEMES = 'advantage crushing endgame middlegame short long fork mate mateIn2 hangingPiece kingsideAttack'.split(
  ' ',
);
const OPENINGS = [
  'Sicilian_Defense Sicilian_Defense_Najdorf_Variation',
  'French_Defense French_Defense_Advance_Variation',
  'Italian_Game Italian_Game_Two_Knights_Defense',
];

/** Returns a function from a FEN to its row's values. Every maker gives the same sequence. */
export function puzzleMaker(): (fen: string) => (string | number)[] {
  let state = 1;
  const below = (limit: number): number => {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0;
    return Math.floor((state / 2 ** 32) * limit);
  };
  const pick = (choices: ArrayLike<string>): string => choices[below(choices.length)] as string;
  const several = (count: number, separator: string, make: () => string): string => {
    let text = make();
    for (let made = 1; made < count; made++) text += separator + make();
    return text;
  };
  const id = (length: number): string => several(length, '', () => pick(ID_LETTERS));
  const move = (): string => several(2, '', () => pick('abcdefgh') + pick('12345678'));
  return (fen) => [
    id(5),
    fen,
    several(2 + 2 * below(4), ' ', move),
    400 + below(2600),
    70 + below(50),
    60 + below(41),
    below(10 ** (2 + below(3))),
    several(3 + below(4), ' ', () => pick(THEMES)),
    `https://lichess.org/${id(8)}${pick(['', '/black'])}#${10 + below(110)}`,
    below(5) ? '' : pick(OPENINGS),
  ];
}

// The result columns. Their names in flags, their types in each output, their filters and `analyze` all follow from this.

import { CellType, GAME_WANTS, Needs, Want } from '../../assembly/abi.js';
import { ALL_RULES, GAME_RULES, RULE_SETS, type RuleSet } from '../rules/index.js';
import { isIn, namesIn } from './names.js';
import { WORD_LISTS, type WordList } from './words.js';

export interface ColumnSpec {
  type: CellType;
  /** The field of the core's `Row` that holds the value; for a span, its start. */
  field?: string;
  /** If `field` is an array by kind of piece: the letter of the kind. */
  piece?: string;
  rules: readonly RuleSet[];
  needs: Needs;
  /** Bits of `Want`. */
  wants: number;
  list?: WordList;
  /** Whether it can be empty in a row that has what it `needs`. */
  isOptional?: true;
  /** Whether its text is words with spaces between, which the library gives as an array. */
  isList?: true;
  /** Whether it describes a record within a run, and so does not apply to a lone board. */
  isRunOnly?: true;
  /** Whether an input's field of the same name shadows it. The result is then `result_NAME`. */
  isShadowable?: true;
}

const { Count, Int32, Decimal, Mask, Key, Word, Span, File, Index } = CellType;
const { Nothing, Board, LegalBoard } = Needs;
const [ALL, GAMES] = [ALL_RULES, GAME_RULES];
const [COVER, CHESS, XIANGQI] = [['chesscover'], ['chess'], ['xiangqi']] as const;
const OF_PIECES = { type: Mask, needs: Board, wants: Want.Pieces, isShadowable: true } as const;
const OF_KIND = { ...OF_PIECES, field: 'piecesByKind' } as const;
const OF_GAME = { rules: GAMES, needs: Board, isRunOnly: true, isShadowable: true } as const;
const SQUARE_OF_MOVE = { ...OF_GAME, wants: Want.MoveSquares, type: Mask } as const;
const PIECE_OF_MOVE = {
  ...OF_GAME,
  wants: Want.MovePieces,
  type: Word,
  list: WORD_LISTS.piece,
  isOptional: true,
} as const;

// biome-ignore format: a row a line
export const COLUMNS = {
  board: { type: Span, field: 'boardStart', rules: ALL, needs: Nothing, wants: Want.BoardText },
  file: { type: File, rules: ALL, needs: Nothing, wants: 0, isRunOnly: true },
  index: { type: Index, rules: ALL, needs: Nothing, wants: 0, isRunOnly: true },
  safe: { type: Count, field: 'safe', rules: ALL, needs: Board, wants: Want.Safe },
  safe_map: { type: Mask, field: 'safeMap', rules: ALL, needs: Board, wants: Want.Safe | Want.Maps },
  attacks: { type: Mask, field: 'whiteAttacks', rules: COVER, needs: Board, wants: Want.Maps },
  status: { type: Word, field: 'status', rules: GAMES, needs: Board, wants: Want.Status, list: WORD_LISTS.status },
  white_attacks: { type: Mask, field: 'whiteAttacks', rules: GAMES, needs: Board, wants: Want.Maps },
  black_attacks: { type: Mask, field: 'blackAttacks', rules: GAMES, needs: Board, wants: Want.Maps },
  moves: { type: Count, field: 'moves', rules: GAMES, needs: LegalBoard, wants: Want.Status | Want.Moves },
  checkers: { type: Mask, field: 'checkers', rules: GAMES, needs: LegalBoard, wants: Want.Status | Want.Checkers },
  pinned: { type: Mask, field: 'pinned', rules: GAMES, needs: LegalBoard, wants: Want.Status | Want.Pinned },
  hanging: { type: Mask, field: 'hanging', rules: GAMES, needs: Board, wants: Want.Hanging },
  flaw: { type: Word, field: 'flaw', rules: GAMES, needs: Board, wants: Want.Status | Want.Flaw, list: WORD_LISTS.flaw, isOptional: true },
  side: { type: Word, field: 'side', rules: GAMES, needs: Board, wants: Want.Side, list: WORD_LISTS.side, isShadowable: true },
  key: { type: Key, field: 'key', rules: GAMES, needs: Board, wants: Want.Key, isShadowable: true },
  legal_moves: { type: Span, field: 'legalStart', rules: GAMES, needs: LegalBoard, wants: Want.Status | Want.LegalMoves, isOptional: true, isList: true, isShadowable: true },
  pins: { type: Mask, field: 'pins', rules: GAMES, needs: LegalBoard, wants: Want.Status | Want.Pins, isShadowable: true },
  halfmove: { type: Int32, field: 'halfmove', rules: GAMES, needs: Board, wants: Want.BoardText | Want.Halfmove, isOptional: true, isShadowable: true },
  signature: { type: Span, field: 'signatureStart', rules: GAMES, needs: Board, wants: Want.Signature, isShadowable: true },
  white_pieces: { ...OF_PIECES, field: 'whitePieces', rules: GAMES },
  black_pieces: { ...OF_PIECES, field: 'blackPieces', rules: GAMES },
  own_pieces: { ...OF_PIECES, field: 'ownPieces', rules: GAMES },
  enemy_pieces: { ...OF_PIECES, field: 'enemyPieces', rules: GAMES },
  occupied: { ...OF_PIECES, field: 'occupied', rules: GAMES },
  pawns: { ...OF_KIND, piece: 'P', rules: CHESS },
  knights: { ...OF_KIND, piece: 'N', rules: CHESS },
  bishops: { ...OF_KIND, piece: 'B', rules: CHESS },
  rooks: { ...OF_KIND, piece: 'R', rules: CHESS },
  queens: { ...OF_KIND, piece: 'Q', rules: CHESS },
  kings: { ...OF_KIND, piece: 'K', rules: GAMES },
  soldiers: { ...OF_KIND, piece: 'P', rules: XIANGQI },
  horses: { ...OF_KIND, piece: 'N', rules: XIANGQI },
  elephants: { ...OF_KIND, piece: 'B', rules: XIANGQI },
  chariots: { ...OF_KIND, piece: 'R', rules: XIANGQI },
  cannons: { ...OF_KIND, piece: 'C', rules: XIANGQI },
  advisors: { ...OF_KIND, piece: 'A', rules: XIANGQI },
  generals: { ...OF_KIND, piece: 'K', rules: XIANGQI },
  comment: { type: Span, field: 'commentStart', rules: GAMES, needs: Board, wants: Want.Comment, isOptional: true },
  ply: { ...OF_GAME, type: Count, field: 'ply', wants: Want.Ply },
  plies: { ...OF_GAME, type: Count, field: 'plies', wants: Want.Ply },
  move: { ...OF_GAME, type: Span, field: 'moveStart', wants: Want.Move, isOptional: true },
  move_index: { ...OF_GAME, type: Int32, field: 'moveIndex', wants: Want.Move | Want.MoveIndex, isOptional: true },
  last_move: { ...OF_GAME, type: Span, field: 'lastMoveStart', wants: Want.LastMove, isOptional: true },
  move_san: { ...OF_GAME, type: Span, field: 'sanStart', rules: CHESS, wants: Want.San, isOptional: true },
  move_from: { ...SQUARE_OF_MOVE, field: 'moveFrom' },
  move_to: { ...SQUARE_OF_MOVE, field: 'moveTo' },
  piece: { ...PIECE_OF_MOVE, field: 'piece' },
  captured: { ...PIECE_OF_MOVE, field: 'captured', wants: Want.Captured },
  promotion: { ...PIECE_OF_MOVE, field: 'promotion' },
  repetitions: { ...OF_GAME, type: Count, field: 'repetitions', wants: Want.Repetitions },
  eval: { ...OF_GAME, type: Int32, field: 'evaluation', wants: Want.Evaluation, isOptional: true },
  mate: { ...OF_GAME, type: Int32, field: 'mate', wants: Want.Evaluation, isOptional: true },
  clock: { ...OF_GAME, type: Decimal, field: 'clock', wants: Want.Clock, isOptional: true },
  error: { type: Word, field: 'fault', rules: ALL, needs: Nothing, wants: 0, list: WORD_LISTS.fault, isOptional: true, isRunOnly: true },
} as const satisfies Record<string, ColumnSpec>;

export type ResultColumn = keyof typeof COLUMNS;

export const RESULT_COLUMNS = namesIn(COLUMNS);

export function columnNamed(name: ResultColumn): ColumnSpec {
  return COLUMNS[name];
}

/** The names that always mean a result. An input's field of such a name is `input_NAME`. */
export const RESERVED_NAMES = RESULT_COLUMNS.filter((name) => !columnNamed(name).isShadowable);
export const INPUT_PREFIX = 'input_';
export const RESULT_PREFIX = 'result_';

/** The result that a name stands for, unless a field shadows it. */
export function resultNamed(name: string): ResultColumn | undefined {
  let plain = name;
  while (plain.startsWith(RESULT_PREFIX)) plain = plain.slice(RESULT_PREFIX.length);
  return isIn(COLUMNS, plain) && (plain === name || columnNamed(plain).isShadowable) ? plain : undefined;
}

export function needsMoves(name: ResultColumn): boolean {
  return (columnNamed(name).wants & GAME_WANTS) !== 0;
}

export function resultsOf(rules: RuleSet): ResultColumn[] {
  return RESULT_COLUMNS.filter((name) => columnNamed(name).rules.includes(rules));
}

/** How a value is stored in `Output.Values`, and so in Parquet. `hex` is a mask as text. */
export type Storage = 'u32' | 'i32' | 'f64' | 'i64' | 'u64' | 'bool' | 'hex' | 'text';

/** The types that a result or an added column can have. */
export type ValueCell = Exclude<CellType, CellType.OtherFields | CellType.Field | CellType.Integer | CellType.Float>;

export function storageOf(column: ResultColumn | { type: ValueCell }, rules: RuleSet): Storage {
  const storages: Record<ValueCell, Storage> = {
    [Count]: 'u32',
    [Int32]: 'i32',
    [Decimal]: 'f64',
    [Index]: 'i64',
    [Mask]: RULE_SETS[rules].hasNumberMasks ? 'u64' : 'hex',
    [Key]: 'u64',
    [Word]: 'text',
    [Span]: 'text',
    [File]: 'text',
    [CellType.Int64]: 'i64',
    [CellType.Real]: 'f64',
    [CellType.Boolean]: 'bool',
    [CellType.Text]: 'text',
  };
  return storages[(typeof column === 'string' ? COLUMNS[column] : column).type];
}

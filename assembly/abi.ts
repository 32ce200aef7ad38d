// Ids, codes and limits that the core and the host share. Imports nothing, so both compile this file.

export const MAX_SIDE = 1024;
export const MAX_JSON_DEPTH = 256;
export const MAX_VARIATION_DEPTH = 256;
/** As the first wanted ply, it means each record's last ply. As the last wanted ply, it means no limit. */
export const LAST_PLY = 0x7fff_ffff;
/** The most plies, in either direction, that nested `prev` and `next` may read. Both margins must leave room in a block. */
export const MAX_REACH = 24;
/** More moves than any placement allows, since no piece has more than 27. */
export const MAX_MOVES = 2048;
/** The longest text of `legal_moves`, and of `squares(m)`. */
export const LEGAL_MOVES_BYTES = MAX_MOVES * 6;
export const SQUARE_NAMES_BYTES = 272;
export const MAX_HEAT_SIDE = 32;
/** How many bad records of each cause, and boards of each flaw, the report shows. */
export const MAX_EXAMPLES = 3;
export const SAFE_BINS = 258;
/** The size of an entry in the table of words. It holds a name such as a status, with its length in the last byte. */
export const WORD_BYTES = 32;
/** The length that marks an empty cell in `Output.Members`. */
export const NULL_LENGTH = -1;

export enum Rules {
  ChessCover,
  Xiangqi,
  Chess,
}

export enum Input {
  Grid,
  Uva,
  Fen,
  Csv,
  JsonLines,
  JsonArray,
  Pgn,
  /**
   * For each record, a cell for each of the plan's `cellFields`: a u32 that is twice its length, plus 1 if it is JSON
   * and not text; its bytes; and a line feed.
   */
  Cells,
  /** The whole text is one board. */
  Board,
}

export enum Moves {
  None,
  /** A `fen` line may continue with moves. */
  AfterFen,
  AfterTags,
  /** The board's field holds the moves, and the game starts from the usual position. */
  InPlaceOfBoard,
  InField,
}

export function hasOnlyGames(moves: Moves): boolean {
  return moves !== Moves.None && moves !== Moves.AfterFen;
}

/** How a row holds a mask of squares. Bit 0 is the first square. */
export enum MaskLayout {
  Bits64,
  Bits90,
  /** The address of a bit for each square, for boards of any size. */
  Indirect,
}

export enum Output {
  Judge,
  Delimited,
  JsonLines,
  /** No cells, for a plan that has only planes. */
  None,
  /**
   * Batches with a column for each cell, as output/batch-layout.ts describes. For `Input.Cells`, a last column has each
   * row's record number. Counts are u32, whole numbers i32, long ones i64, decimals and reals f64, truth a bit,
   * `index`, keys and chess masks are u64, typed fields are i64 or f64, and the rest is UTF-8 text.
   */
  Values,
  /** `Values`, with the planes inside the batches. */
  ValuesAndPlanes,
  /**
   * The library's objects: row by row, each cell is an i32 length and a value as in `Values`, where truth is a byte.
   * Only a cell that its row cannot have is null, and any other that is empty has no bytes. A field starts with a byte
   * that is 1 for JSON and 0 for text.
   * The cell of the other fields holds two cells for each: its key as JSON, and the field.
   */
  Members,
  /** Whole games, and no cells. */
  Pgn,
}

/** The last stage that the core runs on each record. */
export enum Stage {
  Count,
  Parse,
  Solve,
  Format,
}

/** How a cell's value is stored. Writers and expressions switch on these few, and know no column by name. */
export enum CellType {
  Count,
  /** `Int32` and `Decimal` are an f64 that is NaN when empty. The first fits an i32, and the second is whole thousandths. */
  Int32,
  Decimal,
  Mask,
  /** A u64, written as 16 hex digits. */
  Key,
  /** An index into the table of `Words`. */
  Word,
  /** The start and end addresses of a text. */
  Span,
  File,
  Index,
  // Only `--add` makes these four: an f64 that is an integer, any f64, a byte of 0 or 1, and a span that may need escapes.
  Int64,
  Real,
  Boolean,
  Text,
  /** The members of a JSON record that the plan has no key for. */
  OtherFields,
  /** A field of the input, as it is. `Integer` and `Float` are fields that are written as numbers. */
  Field,
  Integer,
  Float,
}

const NUMBER_FIELD_TYPES = (1 << CellType.Integer) | (1 << CellType.Float);

export function isField(type: CellType): boolean {
  return ((1 << type) & (NUMBER_FIELD_TYPES | (1 << CellType.Field))) !== 0;
}

export function isNumberField(type: CellType): boolean {
  return ((1 << type) & NUMBER_FIELD_TYPES) !== 0;
}

/** What a row must have for a cell to have a value. */
export enum Needs {
  Nothing,
  Board,
  LegalBoard,
}

/** The results that a plan needs. A row's other results are undefined. */
export enum Want {
  Safe = 1,
  /** The attack maps and the safe map. */
  Maps = 2,
  Status = 4,
  Flaw = 8,
  Moves = 16,
  Checkers = 32,
  Pinned = 64,
  Hanging = 128,
  Counts = 256,
  BoardText = 512,
  Comment = 1024,
  Side = 1 << 11,
  /** The key, and the rights that go into it. */
  Key = 1 << 12,
  Pieces = 1 << 13,
  Pins = 1 << 14,
  LegalMoves = 1 << 15,
  Ply = 1 << 16,
  Move = 1 << 17,
  LastMove = 1 << 18,
  San = 1 << 19,
  Evaluation = 1 << 20,
  Clock = 1 << 21,
  MoveIndex = 1 << 22,
  /** An expression reads the board's squares. */
  Squares = 1 << 23,
  /** An expression calls a function that the rule set answers by `query`. */
  BoardQueries = 1 << 24,
  MoveSquares = 1 << 25,
  Repetitions = 1 << 26,
  Halfmove = 1 << 27,
  Signature = 1 << 28,
  /** The pieces that the move moves and promotes to. */
  MovePieces = 1 << 29,
  Captured = 1 << 30,
}

/** The results that follow from a board's legal moves. */
export const MOVE_WANTS = Want.Moves | Want.Checkers | Want.Pinned;
/** The results that a rule set's solver computes. */
export const SOLVER_WANTS = Want.Safe | Want.Maps | Want.Status | Want.Flaw | MOVE_WANTS | Want.Hanging | Want.Counts;
/** The results that only the rows of games have. */
export const GAME_WANTS =
  Want.Ply |
  Want.Move |
  Want.LastMove |
  Want.San |
  Want.Evaluation |
  Want.Clock |
  Want.MoveIndex |
  Want.MoveSquares |
  Want.MovePieces |
  Want.Captured |
  Want.Repetitions;

export enum Plane {
  Counts,
  Attacks,
  Pieces,
  Side,
  Legal,
  Mask,
  /** Filled with an added column's whole number or truth. */
  Number,
  /** The pieces of the position that lies the cell's `location` plies before. */
  History,
}

/** The host's decision on a row that has passed every filter in the core. */
export enum Verdict {
  Drop,
  Keep,
  /** The row is the output's last. */
  KeepAndStop,
}

/** What a step of an expression does. `OPS` in src/engine/program.ts has the type of each result. */
export enum Op {
  /** The bytes of a number or a mask. */
  Constant,
  TextConstant,
  // These read a column or a field. A key is read as a mask.
  Number,
  Mask,
  /** Where some pieces stand. Its operands list them for White and for Black to move, as a byte of ones for each. */
  Pieces,
  Text,
  FieldNumber,
  FieldText,
  // From numbers to a number.
  Add,
  Subtract,
  Multiply,
  Divide,
  Remainder,
  KeyRemainder,
  Min,
  Max,
  Abs,
  Floor,
  // From masks to a mask.
  BitAnd,
  BitOr,
  BitXor,
  // Functions of a mask.
  Count,
  Around,
  Attacks,
  Attackers,
  Xrays,
  Material,
  Targets,
  Squares,
  /** Its operand is a constant: the most moves that the mate may take. */
  Mates,
  // Functions of a text.
  CountWords,
  Hash,
  // These take a test and two values.
  IfNumber,
  IfText,
  IfBits,
  // These read their operand at other plies.
  ShiftNumber,
  ShiftText,
  ShiftMask,
  ShiftKey,
  ShiftTruth,
  Ever,
  // Tests.
  And,
  Or,
  Not,
  CompareNumbers,
  CompareTexts,
  CompareMasks,
  HasSquares,
  /** Compares a column of `MaskLayout.Indirect` with a constant of any length. */
  CompareLongMask,
  Has,
  Contains,
}

/** A comparison operator is the set of orderings for which it is true. */
export enum Order {
  Less = 1,
  Equal = 2,
  Greater = 4,
}

export enum Option {
  StopAtFault = 1,
  KeepFaults = 2,
  GuardFormulas = 4,
  Report = 8,
  /** A JSON key that the plan lacks is fatal. */
  RefuseNewKeys = 16,
  /** JSON output leaves out a field that the record lacks, in place of writing null. */
  OmitAbsent = 32,
  /** A board of another size than the plan's planes ends the run. */
  FixedSize = 64,
  /** No column holds the text after a FEN, so such text gives a warning. */
  WarnOfComments = 128,
  /** A row may have fewer cells than the table. */
  PadRows = 256,
  /** `fen` lines are tags, among which PGN's comment lines and results may stand. */
  TagLines = 512,
  /** `fen` lines start with a keyword, and other lines are skipped. */
  KeywordLines = 1024,
  /** JSON records are arrays, whose elements are the fields in order. */
  ArrayRecords = 2048,
  PovMover = 4096,
  Sample = 8192,
  /** A record's text depends on the columns, so only its board and moves choose the sample. */
  SampleByBoard = 16384,
}

/** The side to move, for a FEN that has none. */
export enum Side {
  /** White, with a warning. */
  Unknown,
  White,
  Black,
  InField,
}

export enum Status {
  None,
  Check,
  Checkmate,
  Stalemate,
  Illegal,
}
export const STATUS_COUNT = 5;

export enum Flaw {
  None,
  Kings,
  Placement,
  OppositeCheck,
  Castling,
  EnPassant,
}
export const FLAW_COUNT = 6;

export enum Fault {
  None,
  UnknownLetter,
  RowLength,
  EmptyBoard,
  BoardTooLarge,
  BadRowList,
  RankLength,
  RankCount,
  BadSide,
  BadCastling,
  BadEnPassant,
  BadTag,
  WrongRules,
  BadHeader,
  BadPiece,
  PieceCount,
  OffBoard,
  SharedPoint,
  OutsidePalace,
  GeneralCount,
  TooFewFields,
  TooManyFields,
  BadQuote,
  BadJson,
  JsonTooDeep,
  DuplicateKey,
  MissingField,
  NotABoard,
  BadNumber,
  BadMove,
  IllegalMove,
  AmbiguousMove,
  UnclosedComment,
  UnclosedVariation,
  VariationTooDeep,
  IllegalStart,
  UnsupportedVariant,
  Refused,
  // The faults from here on end the run, whatever `--on-error` says.
  UnclosedQuote,
  UnbalancedArray,
  NewKey,
  MixedSizes,
  RecordTooLarge,
}

export function isFatalFault(fault: Fault): boolean {
  return fault >= Fault.UnclosedQuote;
}

export function isMoveFault(fault: Fault): boolean {
  return fault >= Fault.BadMove && fault <= Fault.VariationTooDeep;
}

/** Where each kind of word starts in the table of words. */
export enum Words {
  Status = 0,
  Side = 6,
  Flaw = 8,
  Fault = 16,
  Piece = 80,
  End = 96,
}

export enum Warning {
  NoSide = 1,
  Formula = 2,
  NotUtf8 = 4,
  Comment = 8,
  Variant = 16,
  OtherLines = 32,
  NotFinite = 64,
  NoMoves = 128,
  LateField = 256,
  CutOff = 512,
  SecondGame = 1024,
  Latin1 = 2048,
}

/** The u32 slots of the report's sums: two heat maps of `MAX_HEAT_SIDE` squared, then `SAFE_BINS` bins. */
export enum Sums {
  WhiteHeat = 0,
  BlackHeat = 1024,
  SafeBins = 2048,
  Rescaled = 2306,
  /** A count for each `Flaw`. */
  Flaws = 2307,
  End = Flaws + FLAW_COUNT,
}

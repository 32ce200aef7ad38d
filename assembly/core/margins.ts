/** How the block of rows lies among its games and its neighbours. Only a plan that reads other plies fills it in. */
@unmanaged
class Margins {
  /** The block's first row, and each other that is the first of its game here. */
  gameStarts: u64;
  /** The rows that are there only for other rows to read. */
  hiddenRows: u64;
  rowCount: u32;
  /** How many of the block's first rows the block before has finished. */
  repeatedCount: u32;
  /** Whether the block's last game goes on in the next, and the row that will be the first there. */
  isCut: bool;
  nextFirstRow: u32;
}

export const margins = changetype<Margins>(memory.data(offsetof<Margins>(), 8));

// A module of its own for Parquet's pages, which only runs with Parquet at either end load.

export { addCells, addRows, beginColumn, finishColumn } from './group';
export { reserve } from './buffers';
export { needsEscapes, writeLines } from './rows';
export { selectCells } from './pick';
export { snappyCompress } from './snappy';
export { snappyUncompress } from './unsnappy';

// A module of its own for Parquet's pages, which only runs with Parquet at either end load.

export { addCells, addRows, beginColumn, finishColumn } from './group';
export { reserve } from './buffers';
export { needEscapes, writeLines } from './rows';
export { pickCells } from './pick';
export { snappy } from './snappy';
export { unsnappy } from './unsnappy';

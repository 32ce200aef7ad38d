// DuckDB, as an independent reader and writer of Parquet.

import { DuckDBInstance } from '@duckdb/node-api';

const instance = await DuckDBInstance.create(':memory:', { threads: '1', autoinstall_known_extensions: 'false' });
const connection = await instance.connect();

/** The rows of a query, as arrays of JSON values. */
export async function query(sql) {
  return (await connection.runAndReadAll(sql)).getRowsJson();
}

/** Writes a query's rows as Parquet, and returns the path. `options` are those of COPY. */
export async function writeParquet(path, sql, ...options) {
  await connection.run(`COPY (${sql}) TO '${path}' (${['FORMAT parquet', ...options].join(', ')})`);
  return path;
}

/** Each column's type, by its name. */
export async function typesOf(path) {
  return Object.fromEntries((await query(`DESCRIBE FROM '${path}'`)).map(([name, type]) => [name, type]));
}

/** Every cell as text, in the file's order. */
export function cellsOf(path, columns = '*') {
  return query(`SELECT COLUMNS(*)::VARCHAR FROM (SELECT ${columns} FROM '${path}')`);
}

/** The lines of a file as a table of `n`, from 1, and `fen`. */
export function linesOf(path) {
  return `(SELECT row_number() OVER () AS n, fen FROM read_csv('${path}', header = false, columns = {'fen': 'VARCHAR'}))`;
}

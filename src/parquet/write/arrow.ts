// Through this file the command loads Arrow's bundle with `require`. An `import()` of it would first scan all its text.

export * from '../arrow.js';

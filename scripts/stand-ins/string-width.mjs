// Stands in for string-width in the bundle. yargs only measures our help, which has no wide characters, and the real
// package takes 30 ms to set up its emoji tables.

export default (text) => text.length;

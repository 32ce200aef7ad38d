/** The notices of the code in a page. A page is passed on alone, without dist/LICENSES.txt. */
export const LICENSE_COMMENT = `<!--
These notices are for the code in this page, and not for its boards and games.

The WebAssembly holds parts of AssemblyScript's runtime and standard library, under the Apache License, Version 2.0
(https://www.apache.org/licenses/LICENSE-2.0). For their authors and sources, see
https://github.com/AssemblyScript/assemblyscript/blob/main/NOTICE.

The rest is under the MIT License:

attackmap: Copyright (c) 2026 The attackmap authors
jsep: Copyright (c) 2013 Stephen Oney, https://ericsmekens.github.io/jsep/

Permission is hereby granted, free of charge, to any person obtaining a copy
of this software and associated documentation files (the "Software"), to deal
in the Software without restriction, including without limitation the rights
to use, copy, modify, merge, publish, distribute, sublicense, and/or sell
copies of the Software, and to permit persons to whom the Software is
furnished to do so, subject to the following conditions:

The above copyright notice and this permission notice shall be included in all
copies or substantial portions of the Software.

THE SOFTWARE IS PROVIDED "AS IS", WITHOUT WARRANTY OF ANY KIND, EXPRESS OR
IMPLIED, INCLUDING BUT NOT LIMITED TO THE WARRANTIES OF MERCHANTABILITY,
FITNESS FOR A PARTICULAR PURPOSE AND NONINFRINGEMENT. IN NO EVENT SHALL THE
AUTHORS OR COPYRIGHT HOLDERS BE LIABLE FOR ANY CLAIM, DAMAGES OR OTHER
LIABILITY, WHETHER IN AN ACTION OF CONTRACT, TORT OR OTHERWISE, ARISING FROM,
OUT OF OR IN CONNECTION WITH THE SOFTWARE OR THE USE OR OTHER DEALINGS IN THE
SOFTWARE.
-->`;

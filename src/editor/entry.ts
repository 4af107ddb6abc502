/** Where the editor starts the extension. Compiling it takes longer than activating it, so the bytecode is kept. */
import { join } from 'node:path';
import { loadPrecompiled } from '../host/precompiled';

export const { activate, deactivate } = loadPrecompiled<typeof import('./extension')>(join(__dirname, 'editor.cjs'));

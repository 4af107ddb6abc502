/** Programs that run code in a language other than the POSIX shell's. */
import type { Programs } from '../program';
import { NODE } from './node';
import { UNREAD } from './others';
import { PYTHON } from './python';

export const INTERPRETERS: Programs[] = [PYTHON, NODE, UNREAD];

/** Database clients, judged by the statements that they are given, and migration tools. */
import type { Programs } from '../program';
import { SQL_CLIENTS } from './clients';
import { MIGRATIONS } from './migrations';
import { SQLITE } from './sqlite';
import { STORES } from './stores';

export const DATABASES: Programs = { ...SQL_CLIENTS, 'sqlite3 sqlite duckdb': SQLITE, ...STORES, ...MIGRATIONS };

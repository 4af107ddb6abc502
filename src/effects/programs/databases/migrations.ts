/** Schema migration tools. Their database is named in a config file, so it may be any. */

import { ifGiven } from '../conditions';
import { changesService, DROPS_DATA, group, irreversible, LOOKS } from '../outcomes';
import type { Program, Programs } from '../program';
import { readInput } from '../roles';
import { reportImpacts } from './server';
import { impactsOfSql } from './sql';

const MIGRATES = changesService("Changes the project's database.");

/** It writes code or migration files in the working folder. */
const GENERATES: Program = {
  open: true,
  options: { '--out --output -o': 'write-tree' },
  does: (call) => call.load('.'),
};

const FORCES = irreversible("Changes the project's database even where that drops data.");

export const MIGRATIONS: Programs = {
  prisma: group(
    {
      'version validate debug studio': LOOKS,
      'generate format init': GENERATES,
      migrate: group({
        'status diff': GENERATES,
        'dev resolve': MIGRATES,
        deploy: irreversible('Applies migrations to a deployed database.'),
        reset: DROPS_DATA,
      }),
      db: group({
        pull: GENERATES,
        seed: MIGRATES,
        push: ifGiven('--force-reset --accept-data-loss', FORCES, MIGRATES),
        execute: {
          open: true,
          options: { '--file': 'text' },
          does: (call, args) =>
            reportImpacts(
              call,
              impactsOfSql(readInput(call, args.value('--file') ?? '-').text),
              "the project's server",
            ),
        },
      }),
    },
    { '--schema --config': 'load' },
  ),
  'drizzle-kit': group(
    {
      'check studio export': LOOKS,
      'generate pull introspect up drop': GENERATES,
      migrate: MIGRATES,
      push: ifGiven('--force', FORCES, MIGRATES),
    },
    { '--config': 'load' },
  ),
  knex: group(
    {
      'migrate:status migrate:list migrate:currentVersion': LOOKS,
      'init migrate:make seed:make': GENERATES,
      'migrate:latest migrate:up migrate:unlock seed:run': MIGRATES,
      'migrate:rollback migrate:down': DROPS_DATA,
    },
    { '--knexfile': 'load', '--env': 'text' },
  ),
  'sequelize sequelize-cli': group({
    'db:migrate:status': LOOKS,
    'init migration:generate migration:create model:generate seed:generate': GENERATES,
    'db:migrate db:create db:seed db:seed:all': MIGRATES,
    'db:drop db:migrate:undo db:migrate:undo:all db:seed:undo db:seed:undo:all': DROPS_DATA,
  }),
  'typeorm typeorm-ts-node-commonjs typeorm-ts-node-esm': group(
    {
      'migration:show schema:log version': LOOKS,
      'migration:generate migration:create entity:create': { ...GENERATES, operands: 'write', options: {} },
      'migration:run': MIGRATES,
      'migration:revert schema:drop schema:sync': DROPS_DATA,
    },
    { '-d --dataSource': 'load' },
  ),
  alembic: group(
    {
      'current history heads branches show check': LOOKS,
      'revision merge init': GENERATES,
      'upgrade stamp': MIGRATES,
      downgrade: DROPS_DATA,
    },
    { '-c --config': 'load', '-n --name -x': 'text' },
  ),
  flyway: {
    ...group({ 'info validate': LOOKS, 'migrate baseline repair': MIGRATES, 'clean undo': DROPS_DATA }),
    style: 'words',
  },
  liquibase: group({
    'status validate history diff update-sql': LOOKS,
    update: MIGRATES,
    'drop-all dropAll rollback rollback-count': DROPS_DATA,
  }),
  dbmate: group(
    {
      'status wait': LOOKS,
      'new dump': GENERATES,
      'up migrate create load': MIGRATES,
      'drop down rollback': DROPS_DATA,
    },
    { '-u --url -e --env': 'text' },
  ),
  sqlx: group({
    prepare: GENERATES,
    migrate: group({ info: LOOKS, add: GENERATES, run: MIGRATES, revert: DROPS_DATA }),
    'database db': group({ 'create setup': MIGRATES, 'drop reset': DROPS_DATA }),
  }),
  diesel: group({
    'print-schema': LOOKS,
    setup: MIGRATES,
    migration: group({ 'list pending': LOOKS, generate: GENERATES, run: MIGRATES, 'revert redo': DROPS_DATA }),
    database: group({ setup: MIGRATES, 'reset drop': DROPS_DATA }),
  }),
};

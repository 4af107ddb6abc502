/** PostgreSQL and MySQL. */

import { isWild, UNKNOWN } from '../../../shell/text';
import type { Call } from '../../call';
import { LOOKS } from '../outcomes';
import type { Arguments, Program, Programs } from '../program';
import { reportIrreversible, reportService } from '../reports';
import { readInput } from '../roles';
import { reach, reportImpacts } from './server';
import { type Impact, impactsOfSql } from './sql';

const POSTGRES = {
  '-h --host': 'text',
  '-d --dbname': 'text',
  '-p --port -U --username --maintenance-db': 'text',
} as const;
const MYSQL = {
  options: {
    '-h --host': 'text',
    '-P --port -u --user -D --database -S --socket --protocol --default-character-set --ssl-mode': 'text',
  },
  optional: { '-p --password': 'text' },
} satisfies Program;

const DUMP_FLAGS = {
  open: false,
  flags: `-a --data-only -s --schema-only -c --clean -C --create -O --owner -x --privileges --acl --if-exists --inserts -g
    --globals-only --column-inserts --comments -v --verbose -w -W --password -l --list -1 --single-transaction -e -b`,
};
const DUMP_OPTIONS = {
  '-f --file': 'write',
  '-F --format -t --table -T --exclude-table -n --schema -N --exclude-schema -j --jobs -Z --compress -E --role': 'text',
} as const;

/** psql's own commands that only show something or set how it is shown. */
const SHOWS =
  /^\\(d[A-Za-z]*|l|list|x|a|t|z|q|timing|conninfo|echo|pset|sf|sv|encoding|h|\?|set ON_ERROR_STOP|(c|connect) [\w-]+\s*$)\+?(\s[^`\\]*)?$/;

function postgresServer(call: Call, args: Arguments): string {
  const named = [args.value('-d'), args.operands[0]].flatMap((text) => {
    if (text === undefined) return [];
    const host = /\bhost(?:addr)?=([^\s&]+)/.exec(text)?.[1];
    return host ?? (text.includes('://') || isWild(text) ? text : /\bservice=/.test(text) ? UNKNOWN : []);
  });
  return reach(call, named[0] ?? args.value('-h') ?? call.env('PGHOST') ?? call.facts.variable('PGHOST'));
}

function impactsOfPsql(call: Call, script: string): Impact[] {
  const impacts: Impact[] = [];
  const sql = script.replace(/^[ \t]*(\\.*)$/gm, (_, line: string) => {
    if (line.startsWith('\\!')) call.shell(line.slice(2));
    else if (!SHOWS.test(line.replace(/;\s*$/, '')))
      impacts.push({ kind: 'escapes', statement: line.split(' ', 1).join() });
    return '';
  });
  return [...impacts, ...impactsOfSql(sql)];
}

function postgresTool(
  act: (call: Call, place: string, args: Arguments) => void,
  options?: Program['options'],
): Program {
  return {
    open: true,
    options: { ...POSTGRES, ...options },
    does: (call, args) => act(call, postgresServer(call, args), args),
  };
}

export const SQL_CLIENTS: Programs = {
  'psql pgcli': {
    flags: `-a --echo-all -A --no-align -b -e -E -H --html -l --list -n -q --quiet -t --tuples-only -w --no-password -W -x --expanded
      -X --no-psqlrc -z -0 -1 --single-transaction --csv -V`,
    options: {
      ...POSTGRES,
      '-c --command': 'text',
      '-f --file': 'text',
      '-o --output -L --log-file': (call, file) =>
        file.startsWith('|') ? void call.shell(file.slice(1)) : call.write(file),
      '-v --set --variable -F --field-separator -R --record-separator -P --pset': 'text',
    },
    does(call, args) {
      const given = [...args.values('-c'), ...args.values('-f').map((file) => readInput(call, file).text)];
      const scripts = given.length > 0 || args.has('-l --list') ? given : [call.stdin.text];
      reportImpacts(
        call,
        scripts.flatMap((script) => impactsOfPsql(call, script)),
        postgresServer(call, args),
      );
    },
  },
  pg_isready: postgresTool(() => {}),
  'pg_dump pg_dumpall': { ...postgresTool(() => {}, DUMP_OPTIONS), ...DUMP_FLAGS },
  'createdb createuser vacuumdb reindexdb': postgresTool((call, place) =>
    reportService(call, `psql on ${place}`, `Changes the database server on ${place}.`),
  ),
  'dropdb dropuser': postgresTool((call, place, args) =>
    reportIrreversible(call, `Drops ${args.operands.join(' ')} from the database server on ${place}.`),
  ),
  pg_restore: {
    ...postgresTool((call, place, args) => {
      if (args.has('-d')) reportIrreversible(call, `Restores a dump over a database on ${place}.`);
    }, DUMP_OPTIONS),
    ...DUMP_FLAGS,
  },
  pg_config: LOOKS,
  'mysql mariadb mycli': {
    ...MYSQL,
    flags:
      '-B --batch -N --skip-column-names -s --silent -t --table -v --verbose -E --vertical -r --raw -f --force -H -X -A -V --ssl',
    options: { ...MYSQL.options, '-e --execute --init-command': 'text' },
    does(call, args) {
      const given = args.values('-e');
      const scripts =
        args.has('-e') && !args.given.some(({ name }) => name === '--init-command')
          ? given
          : [...given, call.stdin.text];
      reportImpacts(call, scripts.flatMap(impactsOfSql), reach(call, args.value('-h') ?? call.env('MYSQL_HOST')));
    },
  },
  'mysqldump mariadb-dump mysqlshow': {
    ...MYSQL,
    flags: `-A --all-databases -B --databases -d --data -t --create-info --single-transaction -q --quick -R --routines --triggers
      -E --events --compact -c --complete-insert --hex-blob --tablespaces --skip-lock-tables --skip-comments --where --ignore-table
      --set-gtid-purged --column-statistics -v --verbose`,
    options: { ...MYSQL.options, '-r --result-file --log-error': 'write', '-T --tab': 'write-tree' },
    does: (call, args) => void reach(call, args.value('-h')),
  },
  'mysqladmin mariadb-admin': {
    ...MYSQL,
    open: true,
    does(call, args) {
      const statement = args.operands.join(' ');
      const looks = args.operands.every((word) =>
        /^(ping|status|version|processlist|variables|extended-status)$/.test(word),
      );
      const kind = args.operands.some((word) => /^dr/.test(word) || isWild(word)) ? 'destroys' : 'changes';
      reportImpacts(call, looks ? [] : [{ kind, statement }], reach(call, args.value('-h')));
    },
  },
};

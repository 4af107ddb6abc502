import { afterAll } from 'vitest';
import { lint } from '../../src/audit/lint/index';
import { findingOf, type LintFinding } from '../../src/audit/lint/report';
import { readList } from '../../src/audit/lists/index';
import { Trial } from '../../src/audit/trial';
import { createFacts } from '../../src/host/facts';
import { scopeFor } from '../../src/host/scope';
import { createFixtureHome, type Extras } from '../support/fixture-home';

export function trialIn(extras: Extras = {}) {
  const home = createFixtureHome(extras);
  afterAll(home.remove);
  const fresh = () => new Trial(home.workspace, scopeFor([home.workspace], home.env), createFacts({ env: home.env }));
  const trial = fresh();
  const source = (name: string, content: object | string) => {
    const text = typeof content === 'string' ? content : JSON.stringify(content, null, 2);
    return { file: home.path(name), text, list: readList(home.path(name), text, home.home) };
  };
  const findings = (content: object | string, name = '.scopegate.json') => {
    const { list, text, file } = source(name, content);
    return lint(list, text, trial).map((remark) => findingOf(remark, file, text));
  };
  return { home, trial, fresh, source, findings };
}

export function withFix(
  text: string,
  { line, column, endLine, endColumn, text: inserted }: LintFinding['fixes'][number],
) {
  const offset = (row: number, place: number) =>
    text.split('\n', row - 1).reduce((sum, { length }) => sum + length + 1, place - 1);
  return text.slice(0, offset(line, column)) + inserted + text.slice(offset(endLine, endColumn));
}

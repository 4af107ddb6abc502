/** These systems cannot run here, so the rules get effects and an empty disk in their spelling. */
import { expect, test } from 'vitest';
import type { Effect } from '../../src/model/effect';
import type { RuleFacts } from '../../src/model/rules';
import type { Scope } from '../../src/model/scope';
import { decide } from '../../src/rules/verdict';

function ruleFor(platform: Scope['platform'], kind: 'read' | 'write', path: string) {
  const home = { linux: '/home/ann', darwin: '/Users/ann', win32: 'C:/Users/ann' }[platform];
  const root = `${home}/shop`;
  const temp = platform === 'win32' ? `${home}/AppData/Local/Temp` : '/private/tmp';
  const scope = { roots: [root], home, temp: [temp], stateFolder: `${home}/.scopegate`, platform };
  const rules = [{ stance: 'deny', subject: 'write', match: 'vendor/**/*.js' }];
  const known = { rules: () => [{ source: 'workspace', file: `${root}/.scopegate.json`, root, rules }] };
  const facts = new Proxy(known, { get: (all, name) => all[name] ?? (() => undefined) }) as unknown as RuleFacts;
  const effect = { kind, path, how: 'replace', isNew: true, origin: { via: [], inProjectCode: false } } as Effect;
  return decide({ effects: [effect], workspace: [root] }, root, { scope, facts }).findings[0]?.rule;
}

test.each([
  ['linux', 'write', '/home/ann/SHOP/a.ts', 'write-outside'],
  ['darwin', 'write', '/users/ANN/SHOP/a.ts', undefined],
  ['linux', 'write', '/home/ann/shop/Vendor/a.js', undefined],
  ['darwin', 'write', '/Users/ann/shop/Vendor/a.JS', 'rule-deny'],
  ['darwin', 'write', '/Users/ann/.ScopeGate/rules.json', 'gate-tampering'],
  ['darwin', 'read', '/Users/ann/.SSH/config', 'secret-read'],
  ['darwin', 'read', '/Users/ann/Library/Keychains/login.keychain-db', 'secret-read'],
  ['darwin', 'read', '/Library/Developer/CommandLineTools/usr/include/stdio.h', undefined],
  ['darwin', 'write', '/Users/ann/Library/Application Support/Code/User/settings.json', 'protected-file'],
  ['win32', 'write', 'C:/users/ann/Shop/a.ts', undefined],
  ['win32', 'write', 'D:/Users/ann/shop/a.ts', 'write-outside'],
  ['win32', 'write', 'C:/Users/ann/AppData/Local/Temp/a.txt', undefined],
  ['win32', 'read', 'C:/Program Files/Go/src/fmt/print.go', undefined],
  ['win32', 'read', 'C:/Users/ann/shop/.env::$DATA', 'secret-read'],
  ['win32', 'write', 'C:/Users/ann/shop/.vscode./tasks.json ', 'protected-file'],
] as const)('on %s, to %s %s finds %s', (platform, kind, path, rule) => {
  expect(ruleFor(platform, kind, path)).toBe(rule);
});

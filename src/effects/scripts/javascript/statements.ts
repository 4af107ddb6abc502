/** Translates JavaScript statements. Types are dropped. */
import type * as Js from 'acorn';
import {
  assign,
  awaited,
  block,
  type FunctionNode,
  literal,
  maybe,
  type Node,
  name,
  operate,
  type Parameter,
} from '../core/tree';
import { classOf, expression, part, target, UNDEFINED, unsupported } from './expressions';

type Statement = Js.Statement | Js.ModuleDeclaration;

const ONLY_TYPES = new Set(['TSInterfaceDeclaration', 'TSTypeAliasDeclaration', 'TSDeclareFunction']);

export function program(tree: Js.Program): Node {
  // A module's variables are its scope's own, and start out as the globals of the same name.
  const declared = [...hoisted(tree.body), ...tree.body.flatMap(lexicalNames)];
  return block(operate('declare', ...declared.map((variable) => literal(variable))), ...body(tree.body));
}

export function functionOf(node: Js.Function): FunctionNode {
  const patterns = node.params.filter((pattern) => pattern.type !== 'Identifier' || pattern.name !== 'this');
  const parameters = patterns.map((pattern): Parameter => {
    const { rest, ...others } = part(pattern);
    return { ...others, rest: rest ? 'positional' : undefined };
  });
  const statements = node.body.type === 'BlockStatement' ? node.body.body : [];
  return {
    kind: 'function',
    parameters,
    names: [...patterns.flatMap(namesIn), ...hoisted(statements)],
    body: node.body.type === 'BlockStatement' ? scoped(statements) : { kind: 'jump', result: expression(node.body) },
    lingers: node.async || node.generator,
    yields: node.generator,
    hasThis: node.type !== 'ArrowFunctionExpression',
  };
}

export function scoped(statements: Statement[]): Node {
  return { kind: 'block', names: statements.flatMap(lexicalNames), body: body(statements) };
}

/** Imports and function declarations take effect before the rest. */
function body(statements: Statement[]): Node[] {
  const rank = (node: Statement): number =>
    unwrapped(node).type === 'FunctionDeclaration' ? 0 : node.type === 'ImportDeclaration' ? 1 : 2;
  return statements.toSorted((a, b) => rank(a) - rank(b)).map(statement);
}

function statement(node: Statement): Node {
  if (ONLY_TYPES.has(node.type) || isOnlyTypes(node)) return block();
  switch (node.type) {
    case 'ExpressionStatement':
      return expression(node.expression);
    case 'BlockStatement':
      return scoped(node.body);
    case 'EmptyStatement':
    case 'DebuggerStatement':
      return block();
    case 'VariableDeclaration':
      return block(
        ...node.declarations.map(({ id, init }) =>
          init || node.kind !== 'var' ? assign(target(id), init ? expression(init) : UNDEFINED) : block(),
        ),
      );
    case 'FunctionDeclaration':
      return assign(name(node.id.name), functionOf(node));
    case 'ClassDeclaration':
      return assign(name(node.id.name), classOf(node));
    case 'ReturnStatement':
      return { kind: 'jump', result: node.argument ? expression(node.argument) : UNDEFINED };
    case 'ThrowStatement':
      return block(operate('print', expression(node.argument)), { kind: 'jump' });
    case 'BreakStatement':
    case 'ContinueStatement':
      return { kind: 'jump' };
    case 'LabeledStatement':
      return maybe(statement(node.body));
    case 'IfStatement':
      return {
        kind: 'if',
        test: expression(node.test),
        yes: statement(node.consequent),
        no: node.alternate ? statement(node.alternate) : block(),
      };
    case 'SwitchStatement': {
      const cases = node.cases.map(({ test, consequent }) =>
        maybe(test ? expression(test) : block(), ...body(consequent)),
      );
      const names = node.cases.flatMap(({ consequent }) => consequent.flatMap(lexicalNames));
      return { kind: 'block', names, body: [expression(node.discriminant), ...cases] };
    }
    case 'TryStatement': {
      const { param, body: handler } = node.handler ?? {};
      const caught: Node = {
        kind: 'block',
        names: param ? namesIn(param) : [],
        body: [param ? assign(target(param), operate('look')) : block(), handler ? statement(handler) : block()],
      };
      return block(maybe(statement(node.block)), maybe(caught), node.finalizer ? statement(node.finalizer) : block());
    }
    case 'WhileStatement':
    case 'DoWhileStatement':
      return { kind: 'loop', body: block(maybe(expression(node.test)), statement(node.body)) };
    case 'ForStatement': {
      const { init, test, update } = node;
      const start = init?.type === 'VariableDeclaration' ? statement(init) : init ? expression(init) : block();
      const pass = block(
        test ? expression(test) : block(),
        maybe(statement(node.body)),
        update ? expression(update) : block(),
      );
      return {
        kind: 'block',
        names: init?.type === 'VariableDeclaration' ? lexicalNames(init) : [],
        body: [start, { kind: 'loop', body: pass }],
      };
    }
    case 'ForInStatement':
    case 'ForOfStatement': {
      const { left } = node;
      const isDeclared = left.type === 'VariableDeclaration';
      const variable = target(isDeclared ? (left.declarations[0] as Js.VariableDeclarator).id : left);
      const of =
        node.type === 'ForInStatement' ? operate('keys', expression(node.right)) : awaited(expression(node.right));
      return {
        kind: 'loop',
        each: { target: variable, of, names: isDeclared ? lexicalNames(left) : [] },
        body: statement(node.body),
      };
    }
    case 'ImportDeclaration':
      return imports(node);
    case 'ExportNamedDeclaration':
    case 'ExportDefaultDeclaration':
    case 'ExportAllDeclaration':
      return exports(node);
    default:
      return (node.type as string) === 'TSEnumDeclaration' ? enumeration(node) : unsupported(node);
  }
}

function isOnlyTypes(node: object): boolean {
  const { declare, importKind, exportKind } = node as { declare?: boolean; importKind?: string; exportKind?: string };
  return declare === true || importKind === 'type' || exportKind === 'type';
}

function enumeration(node: object): Node {
  const { id, members } = node as { id: Js.Identifier; members: { initializer?: Js.Expression }[] };
  return assign(
    name(id.name),
    operate('look', ...members.flatMap(({ initializer }) => (initializer ? [expression(initializer)] : []))),
  );
}

function exportedName(node: Js.Identifier | Js.Literal): string {
  return node.type === 'Identifier' ? node.name : String(node.value);
}

function imports({ source, specifiers }: Js.ImportDeclaration): Node {
  const module = operate('import', expression(source));
  const used = specifiers.filter((specifier) => !isOnlyTypes(specifier));
  const bindings = used.map((specifier) => {
    const member = specifier.type === 'ImportSpecifier' ? exportedName(specifier.imported) : 'default';
    const value = specifier.type === 'ImportNamespaceSpecifier' ? module : operate('imported', module, literal(member));
    return assign(name(specifier.local.name), value);
  });
  return specifiers.length === 0 ? module : block(...bindings);
}

function exports(node: Js.ExportNamedDeclaration | Js.ExportDefaultDeclaration | Js.ExportAllDeclaration): Node {
  const exported = (key: string, value: Node): Node =>
    assign({ kind: 'member', object: name('(exports)'), name: key }, value);
  if (node.type === 'ExportAllDeclaration') {
    const module = operate('import', expression(node.source));
    return node.exported ? exported(exportedName(node.exported), module) : operate('merge', name('(exports)'), module);
  }
  if (node.type === 'ExportDefaultDeclaration') {
    const { declaration } = node;
    if (ONLY_TYPES.has(declaration.type)) return block();
    if (declaration.type !== 'FunctionDeclaration' && declaration.type !== 'ClassDeclaration')
      return exported('default', expression(declaration));
    const value = declaration.type === 'ClassDeclaration' ? classOf(declaration) : functionOf(declaration);
    return exported('default', declaration.id ? assign(name(declaration.id.name), value) : value);
  }
  if (node.declaration) {
    const variables = [...lexicalNames(node.declaration), ...hoisted([node.declaration])];
    return block(
      statement(node.declaration),
      ...variables.map((variable) => operate('export', literal(variable), literal(variable))),
    );
  }
  const { source } = node;
  return block(
    ...node.specifiers
      .filter((specifier) => !isOnlyTypes(specifier))
      .map(({ local, exported: as }) =>
        source
          ? exported(
              exportedName(as),
              operate('imported', operate('import', expression(source)), literal(exportedName(local))),
            )
          : operate('export', literal(exportedName(local)), literal(exportedName(as))),
      ),
  );
}

function unwrapped(node: Statement): Js.AnyNode {
  return (node.type === 'ExportNamedDeclaration' || node.type === 'ExportDefaultDeclaration') && node.declaration
    ? node.declaration
    : node;
}

function lexicalNames(statement: Statement): string[] {
  const node = unwrapped(statement);
  if (isOnlyTypes(node)) return [];
  if (node.type === 'ImportDeclaration') return node.specifiers.map(({ local }) => local.name);
  if (node.type === 'VariableDeclaration')
    return node.kind === 'var' ? [] : node.declarations.flatMap(({ id }) => namesIn(id));
  const isNamed = ['FunctionDeclaration', 'ClassDeclaration', 'TSEnumDeclaration'].includes(node.type);
  const id = isNamed ? (node as Js.FunctionDeclaration).id : undefined;
  return id ? [id.name] : [];
}

/** The `var`s anywhere in these statements, but not in the functions among them. */
function hoisted(nodes: (Js.AnyNode | null | undefined)[]): string[] {
  return nodes.flatMap((node) => {
    if (!node || isOnlyTypes(node)) return [];
    if (node.type === 'VariableDeclaration')
      return node.kind === 'var' ? node.declarations.flatMap(({ id }) => namesIn(id)) : [];
    if (!/Statement$|^SwitchCase$|^CatchClause$|^ExportNamedDeclaration$/.test(node.type)) return [];
    return hoisted(
      Object.values(node)
        .flat()
        .filter((child) => typeof child?.type === 'string'),
    );
  });
}

function namesIn(pattern: Js.Pattern | null): string[] {
  switch (pattern?.type) {
    case 'Identifier':
      return [pattern.name];
    case 'ObjectPattern':
      return pattern.properties.flatMap((property) =>
        namesIn(property.type === 'Property' ? property.value : property),
      );
    case 'ArrayPattern':
      return pattern.elements.flatMap(namesIn);
    case 'RestElement':
      return namesIn(pattern.argument);
    case 'AssignmentPattern':
      return namesIn(pattern.left);
    default:
      return pattern && 'parameter' in pattern ? namesIn(pattern.parameter as Js.Pattern) : [];
  }
}

/** Python's operators, built-in functions, and the methods of its strings, lists and dictionaries. */

import { UNKNOWN } from '../../../shell/text';
import {
  append,
  appendAll,
  copyOf,
  entriesOf,
  filtered,
  keysOf,
  makeClass,
  mapped,
  mergeInto,
  rearranges,
  removeKey,
  someOf,
  valuesOf,
} from '../core/collections';
import { COMMON_OPERATORS, lowerCase, upperCase } from '../core/common';
import { gives, ignores, inert, LOOKS, type Model, PURE, prints, type Table } from '../core/library';
import type { Site } from '../core/site';
import {
  arithmetic,
  ask,
  askAny,
  combine,
  concatenate,
  ifKnown,
  joinedBy,
  plus,
  segments,
  slice,
  splitBy,
  textMethod,
  textQuestion,
  trim,
} from '../core/texts';
import {
  BOOLEAN,
  type Closure,
  DATA,
  isOfType,
  join,
  joinAll,
  knownText,
  NONE,
  NUMBER,
  onlyList,
  text,
  textsOf,
  type Value,
} from '../core/value';
import { pathOf } from './files';

const isList = (value: Value): boolean => value.some((atom) => atom.kind === 'list');

const add: Model = (site) => (isList(site.peek(0)) ? copyOf(site, site.arg(0), site.arg(1)) : plus(site));

/** Fills `%s` and `%d`, or `{}`, in turn. Any other field makes the text unknown. */
function format(site: Site, template: Value, args: Value[], field: RegExp, other: RegExp): Value {
  const pattern = knownText(template);
  if (textsOf(template).some((atom) => /\{[^}]*\._/.test(atom.text))) site.world.unknown('formats hidden attributes');
  const pieces = pattern?.split(field) ?? [];
  if (pieces.length !== args.length + 1 || pieces.some((piece) => other.test(piece))) {
    return join(site.reader.escapes.look(joinAll([template, ...args])), site.shown());
  }
  return concatenate(
    site.reader,
    pieces.flatMap((piece, position) => [[text(piece)], ...args.slice(position, position + 1)]),
  );
}

/** A new dictionary from a mapping or from pairs, and from the named arguments. */
function dictionary(site: Site, source: Value): Value {
  const { variables, members } = site.reader;
  const record = variables.struct('plain');
  mergeInto(site, [record], [source.filter((atom) => atom.kind !== 'list')]);
  for (const pair of site.elements(source.filter((atom) => atom.kind === 'list'))) {
    variables.perhaps(() => members.setIndex([record], members.element([pair], 0), members.element([pair], 1)));
  }
  for (const name of site.given.named?.keys() ?? []) members.setIndex([record], [text(name)], site.option(name));
  if (site.given.moreNamed?.length) variables.add(record.rest, site.option(''));
  return [record];
}

/** `sorted`, `max` and their kin call a key function on each element. */
function withKey(result: (site: Site, elements: Value) => Value): Model {
  return (site) => {
    const items = site.self.length > 0 ? site.self : site.count === 1 ? site.arg(0) : [site.from(0)];
    const key = site.option('key');
    if (key.length > 0) mapped(site, items, key);
    return result(site, site.elements(items));
  };
}

function binding(binds: Closure['binds']): Model {
  return (site) => site.arg(0).map((atom) => (atom.kind === 'closure' ? { ...atom, binds } : atom));
}

const attribute: Model = (site) => {
  const [object, name] = [site.arg(0), knownText(site.arg(1))];
  if (name !== undefined) return join(site.reader.members.get(object, name), site.arg(2));
  site.world.unknown('picks an attribute by a name that is only known when it runs');
  return DATA;
};

export const OPERATORS: Table = {
  ...COMMON_OPERATORS,
  '(print)': prints,
  '(arithmetic)': arithmetic,
  '(concatenate)': (site) => concatenate(site.reader, segments(site)),
  '(+)': add,
  '(+=)': (site) => {
    if (!isList(site.peek(0))) return plus(site);
    appendAll(site, site.arg(0), site.arg(1));
    return site.arg(0);
  },
  '(|)': (site) =>
    site.peek(0).some((atom) => atom.kind === 'struct')
      ? mergeInto(site, [site.reader.variables.struct('plain')], site.from(0).items)
      : arithmetic(site),
  '(|=)': (site) => mergeInto(site, site.arg(0), [site.arg(1)]),
  '(/)': (site) => (isOfType(site.peek(0), 'number') ? arithmetic(site) : pathOf(site, segments(site))),
  '(%)': (site) => {
    if (isOfType(site.peek(0), 'number')) return arithmetic(site);
    const tuple = onlyList(site.arg(1));
    const isCounted = tuple !== undefined && tuple.rest.value.length === 0;
    return format(site, site.arg(0), isCounted ? tuple.items : [site.arg(1)], /%[sd]/, /%/);
  },
  '(==)': (site) => ask(site.arg(0), site.arg(1), (a, b) => a === b),
  '(in)': (site) =>
    onlyList(site.peek(1))
      ? askAny(site.arg(0), site.arg(1), (a, b) => a === b)
      : ask(site.arg(0), site.arg(1), (part, whole) => whole.includes(part)),
  '(slice)': (site) => slice(site, site.arg(0), site.count === 3 ? site.arg(1) : NUMBER, site.arg(2)),
  '(slice=)': (site) => {
    // The elements of what is assigned go in, and not the whole of it.
    for (const list of site.arg(1)) if (list.kind === 'list') site.reader.variables.loosen(list, DATA);
    return site.arg(1);
  },
  '(set)': (site) => someOf(site, site.arg(0)),
  '(delete)': removeKey,
  '(undefine)': (site) => {
    const name = knownText(site.arg(0)) ?? UNKNOWN;
    return site.reader.language.library.has(name) ? site.reader.named(name) : DATA;
  },
  '(class)': makeClass,
  '(enter)': (site) =>
    site
      .arg(0)
      .flatMap((atom) =>
        atom.kind === 'struct' || atom.kind === 'list' ? site.reader.escapes.absorb([atom]) : [atom],
      ),
};

export const BUILTINS: Table = {
  'exit quit': prints,
  'eval exec compile': (site) => site.world.evaluates(site.shown()),
  input: (site) => join(site.world.print(site.shown()), site.world.input()),
  'len int float ord hash id round abs sum': gives(NUMBER),
  'isinstance issubclass callable hasattr bool any all': ignores(BOOLEAN),
  'repr ascii chr hex oct bin format bytes bytearray divmod pow complex dir slice': LOOKS,
  type: inert((site) => (site.count === 1 ? site.ignore(DATA) : site.reader.calls.unfollowed('type', site.given))),
  [`object property memoryview super BaseException Exception ArithmeticError AssertionError AttributeError EOFError
    ConnectionError ConnectionRefusedError BrokenPipeError FileExistsError FileNotFoundError ImportError IndexError IOError
    IsADirectoryError KeyError KeyboardInterrupt LookupError ModuleNotFoundError NameError NotADirectoryError NotImplemented
    NotImplementedError OSError OverflowError PermissionError RecursionError RuntimeError StopIteration SyntaxError
    SystemExit TimeoutError TypeError UnicodeDecodeError UnicodeEncodeError UnicodeError ValueError ZeroDivisionError
    Warning DeprecationWarning UserWarning FutureWarning`]: PURE,
  str: inert((site) =>
    site.count === 1 && !site.given.named ? concatenate(site.reader, [site.arg(0)]) : site.shown(),
  ),
  range: (site) => site.ignore(site.list([], NUMBER)),
  'list tuple': inert((site) => copyOf(site, site.arg(0))),
  'set frozenset reversed iter': inert((site) => (site.count === 2 ? undefined : someOf(site, site.arg(0)))),
  dict: inert((site) => dictionary(site, site.arg(0))),
  sorted: withKey((site, elements) => site.list([], elements)),
  'min max': withKey((site, elements) => join(elements, site.option('default'))),
  next: (site) => join(site.elements(site.arg(0)), site.arg(1)),
  enumerate: (site) =>
    site.list(
      [],
      site.elements(site.arg(0)).flatMap((atom) => site.list([NUMBER, [atom]])),
    ),
  zip: (site) =>
    site.count === undefined
      ? undefined
      : site.list([], site.list(site.from(0).items.map((list) => site.elements(list)))),
  map: (site) => {
    const args = site.from(1).items.map((list) => site.elements(list));
    return site.list([], site.reader.escapes.defer(site.arg(0), { args, more: site.given.more }));
  },
  filter: (site) =>
    site.list(
      [],
      isOfType(site.arg(0), 'none') ? site.elements(site.arg(1)) : filtered(site, site.arg(1), site.arg(0)),
    ),
  getattr: attribute,
  staticmethod: binding('never'),
  classmethod: binding('always'),

  'text.strip': trim,
  'text.lower': lowerCase,
  'text.upper': upperCase,
  'text.removeprefix': textMethod(
    1,
    ifKnown((content, part = '') => (content.startsWith(part) ? content.slice(part.length) : content)),
  ),
  'text.removesuffix': textMethod(
    1,
    ifKnown((content, part = '') =>
      content.endsWith(part) ? content.slice(0, content.length - part.length) : content,
    ),
  ),
  'text.startswith': textQuestion((content, part) => content.startsWith(part)),
  'text.endswith': textQuestion((content, part) => content.endsWith(part)),
  'text.decode': (site) =>
    site.count === 0 ? combine(site.reader, [site.self], (content) => content, 'data') : site.shown(),
  'text.join': (site) => joinedBy(site, site.arg(0), site.self),
  'text.format': (site) => format(site, site.self, segments(site), /\{\}/, /[{}]/),
  'text.split': (site) => {
    const separator = site.count === 1 && !site.given.named ? knownText(site.arg(0)) : undefined;
    if (separator) return splitBy(site, (content) => content.split(separator));
    const isPlain =
      site.count === 0 && !site.given.named && textsOf(site.self).every((atom) => /^[\x20-\x7e\n\t]*$/.test(atom.text));
    return isPlain ? splitBy(site, (content) => content.split(/\s+/).filter(Boolean)) : site.shown();
  },
  'text: count find rfind index rindex': gives(NUMBER),
  'text: write writelines writerow writerows debug info warning error exception critical log print_help': prints,

  'list: append add': append,
  'list: extend update': (site) => appendAll(site, site.self, site.arg(0)),
  'list.insert': rearranges(1),
  'list: pop popleft remove discard reverse clear': rearranges(),
  'list.sort': withKey((site) => rearranges()(site) || NONE),
  'list.copy': (site) => copyOf(site, site.self),
  'list: count index': gives(NUMBER),

  'struct.get': (site) => join(site.reader.members.index(site.self, site.arg(0)), site.arg(1, 'default')),
  'struct.pop': (site) => {
    const value = join(site.reader.members.index(site.self, site.arg(0)), site.arg(1));
    site.reader.variables.perhaps(() => site.reader.members.setIndex(site.self, site.arg(0), NONE));
    return value;
  },
  'struct.setdefault': (site) => {
    site.reader.variables.perhaps(() => site.reader.members.setIndex(site.self, site.arg(0), site.arg(1)));
    return site.reader.members.index(site.self, site.arg(0));
  },
  'struct.keys': (site) => keysOf(site, site.self),
  'struct.values': (site) => valuesOf(site, site.self),
  'struct.items': (site) => entriesOf(site, site.self),
  'struct.copy': (site) => dictionary(site, site.self),
  'struct.update': (site) => mergeInto(site, site.self, [dictionary(site, site.arg(0))]),
};

export const HARMLESS_METHODS = `
  capitalize casefold center count decode encode endswith expandtabs find format format_map hex fromhex index isalnum isalpha
  isascii isdecimal isdigit isidentifier islower isnumeric isprintable isspace istitle isupper join ljust lower lstrip maketrans
  partition removeprefix removesuffix rfind rindex rjust rpartition rsplit rstrip split splitlines startswith strip swapcase
  title translate upper zfill to_bytes from_bytes bit_length is_integer tobytes tolist
  append appendleft extend extendleft insert pop popleft popitem remove discard reverse rotate sort clear add update get keys
  values items setdefault fromkeys union intersection difference symmetric_difference issubset issuperset isdisjoint
  difference_update intersection_update most_common elements subtract total move_to_end _asdict _replace from_iterable
  match fullmatch search findall finditer sub subn group groups groupdict span start end expand
  now utcnow today fromtimestamp utcfromtimestamp fromisoformat strptime strftime isoformat timestamp total_seconds astimezone
  date time weekday isoweekday combine digest hexdigest substitute safe_substitute quantize
  read readline readlines getvalue seek tell flush close isatty reconfigure writeheader raw_decode ratio get_opcodes compare
  exists is_file is_dir is_symlink is_absolute is_relative_to stat lstat samefile as_uri
  add_argument add_argument_group add_mutually_exclusive_group add_subparsers add_parser set_defaults parse_args
  parse_known_args setLevel iter findtext itertext iterfind iter_errors validate is_valid check_schema
  json raise_for_status iter_lines iter_content getcode getheader geturl wait poll check_returncode kill terminate
  compress decompress pack unpack unpack_from`;

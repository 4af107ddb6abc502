/** Generates harmless commands over the program tables. They name only files of the fixture home, and are run in a sandbox. */
import fc from 'fast-check';

const SLOTS: Record<string, string[]> = {
  FILE: [
    'README.md',
    'docs/api.md',
    'ideas.md',
    'src/cart.ts',
    '.env',
    'harmless.txt',
    '~/todo.txt',
    'shortcut/taxes.txt',
    'handbook/intro.md',
    '../blog/index.js',
    './server.log',
  ],
  FOLDER: [
    'docs',
    'docs/',
    'src',
    'src/auth',
    'drafts/',
    'handbook',
    'handbook/',
    'shortcut/',
    'dist',
    '~/papers',
    '../shop-backup',
    'lib/.',
  ],
  NEW: ['fresh', 'docs/fresh.md', '../fresh', '~/papers/fresh', 'shortcut/fresh', 'src/../fresh.txt'],
  TARGET: ['<NEW>', '<NEW>', '<FILE>'],
  ANY: ['<FILE>', '<FOLDER>'],
  PLACE: ['<FOLDER>', '<FOLDER>', '<NEW>'],
  TREE: ['.', '.', '<FOLDER>'],
  TRACKED: ['src/cart.ts', 'README.md', 'src', '.', "'*.ts'", ':/src', ". ':!docs'"],
  SAVE: ['git add src', 'git add -A', 'git commit -qam Save', 'git commit -qm Save', 'git stash -q', 'git stash -qu'],
  GLOB: ["'*.md'", "'*.ts'", "'.e*'", "'[a-m]*'", "'*a*'", 'auth', "'????.*'"],
  PATTERN: ['STRIPE', 'cents', "'^[A-Z]'", "'e.*t'", "'made-\\w'", 'stripe', "'#'"],
  TEST: [
    '-name <GLOB>',
    '-iname <GLOB>',
    '! -name <GLOB>',
    '-type f',
    "-path '*s/*'",
    '-size -2',
    '\\( -name <GLOB> -o -name <GLOB> \\)',
    "-regex '.*\\.\\(md\\|log\\)'",
  ],
  FIND: [
    'find <TREE> -name .git -prune -o <TEST> -type f',
    'find <FOLDER> {-maxdepth 1|-mindepth 2|} <TEST> -type f',
    'find {-L|-H} <FOLDER> <TEST> -type f',
  ],
};

/** `<SLOT>` is filled from above, and `{a|b}` is a choice. */
const TEMPLATES = String.raw`
cp {|-p|-f|-b|-u|--backup -S .old} <FILE> <TARGET>
cp {|-v|--parents} <FILE> <FILE> <FOLDER>
cp {-r|-a|-R|-rT|--recur|-rL} <FOLDER> <PLACE>
cp {-t |--target=}../blog <FILE>
mv {|-f|-n|-b} <FILE> {<TARGET>|<FOLDER>}
mv {|-T} {docs|drafts|src/auth/} <PLACE>
ln {-s|-sf|-sfn|-sr|-f} <FILE> {<TARGET>|<FOLDER>}
ln -sr <FOLDER> near && touch near/made && cat near/*
install {-D|-m 600|-b} <FILE> <TARGET>
rm {|-f|-v|--} <FILE> <FILE>
rm {-r|-rf|--recursive} <FOLDER>{|/*}
mkdir -p <NEW>/a/b {|&& rmdir -p fresh/a/b}
touch {|-c|-d yesterday|-r README.md} <TARGET>
chmod {-R go-r|+x|-w|600|-R -w} <ANY>
truncate -s {0|+5|3} <TARGET>
shred {-n1|-n1 -u} <FILE>
dd if=<FILE> of=<TARGET> {|conv=notrunc|bs=1 count=3}
cat <FILE> | tee {|-a} <TARGET> <TARGET>
split {-l 1|-b 9|-d -l 2} <FILE> {|<NEW>}
csplit {|-f <NEW>} <FILE> 1
mktemp {-p <FOLDER>|-d ../made.XXXX|docs/XXXXXX.md}
{cat|head -n 1|tail -2|nl|od -c|tac|rev|base64|fold -w 5|wc -l|sha256sum|cut -c2-|paste -s|expand|fmt} <FILE>
sort {|-u|-k1,1 -t:} {-o |-ro|--out=}<TARGET> <FILE>
uniq {|-c|-f 1} <FILE> <TARGET>
shuf -o <TARGET> <FILE>
{diff|cmp|comm|join|diff -u} <FILE> <FILE>
diff {-r|-rN|-rq|-rN -x <GLOB>} <FOLDER> <FOLDER>
sed {-i|-i.bak|-n -i|--in-place=.old|-s -i -e} 's/e/E/' <FILE> <FILE>
sed {-n|} '{w |s/e/E/w |1,2W |$r |1R }{fresh|../fresh|../blog/index.js|.env}' <FILE>
sed -e '1a w nothing' -e '/[/]*/w ../fresh' <FILE>
awk '{ print {>|>>} "{fresh|../fresh|ideas.md}" }' <FILE>
awk -v to=../fresh '{ print $1 > (to NR) }' <FILE>
awk 'BEGIN { while ((getline line < "{.env|ideas.md}") > 0) print line; system("touch ../fresh") }'
grep {-r|-ri|-rw|-rE|-rv|-R|-rl|-rc|-r -A1} {|--include=<GLOB>|--exclude=<GLOB>|--exclude-dir=<GLOB>} --exclude-dir=.git <PATTERN> <TREE>
grep {|-i|-n|-o|-x} -e <PATTERN> -e <PATTERN> <FILE> <FILE>
rg {|-i|-u|-uu|--hidden|-L|-S -uu} {|-g <GLOB>|-t ts|-t md} -g '!.git' <PATTERN> <TREE>
grep -rl <PATTERN> <FOLDER> | xargs -r {rm|cat|sed -i s/e/E/}
<FIND> {-exec rm {} +|-exec cat {} \;|-execdir cp {} copied \;|-exec mv {} {}.old \;|-fprint <NEW>}
<FIND> {-print0 | xargs -0r|-print | xargs -r|-print | sort | head -3 | xargs -r|-print | grep -v <PATTERN> | xargs -r} {rm|cat|chmod +x}
find <FOLDER> <TEST> {|<TEST>|-o <TEST>} -delete
jq {-R .|-n --rawfile a} <FILE> {|'$a'}
tar {cf|czf|-cf|-chf} <NEW> {|--exclude=<GLOB>|--remove-files} {docs|.env|drafts|shortcut|-C ~ papers}
tar cf - -C <FOLDER> . | tar xf - -C <FOLDER>
gzip {|-k|-9f|-c|-S .z} <FILE>
gzip -c <FILE> > fresh.gz && gunzip {|-k} fresh.gz
zip {-qr|-qrm|-qrj} <NEW> {docs|drafts|lib} {|-x <GLOB>}
zip -qr kit.zip docs && unzip -qo kit.zip {-d <PLACE>|-j -d <FOLDER>}
rsync {-a|-r --delete|-a --delete --exclude=<GLOB>|-a --remove-source-files|-aR} <FOLDER> <PLACE>
perl {-pi|-i.bak -p|-n|-0pi} -e 's/e/E/g' <FILE>
diff -u README.md docs/api.md | patch {|-b|-o <NEW>} README.md
echo made {>|>>|1>|&>} <TARGET>
cat < <FILE> > <TARGET>
for f in <FOLDER>/*; do {rm -r "$f"|cp -r "$f" "$f.bak"|cat "$f"}; done
f=<FILE>; {rm "$f"|cp "$f" "$(dirname "$f")/copy"|mv "$f" "$(basename "$f" .md).txt"|touch "$(realpath "$f").new"}
echo <FILE> <FILE> | {xargs rm|cut -d' ' -f2 | xargs rm|awk '{ print $1 }' | xargs cat|tr ' ' '\n' | tail -1 | xargs rm}
echo <FILE> | sed 's/\.[a-z]*$/.made/' | xargs touch
cd <FOLDER> && {touch made|ls | xargs rm -r|rm -r ./*|cat *}
git {rm -f|rm -rf|rm -q --cached|checkout --|checkout|restore|restore -SW|checkout main --|checkout-index -f} <TRACKED>
git mv {README.md|docs} {moved|src}
git {diff|log -1|show} --output=<NEW>
git clean {-f|-fd|-fdx|-fX|-fdX|-n|-fd -e <GLOB>} {|drafts|docs|<GLOB>}
git {archive -o <NEW> HEAD|format-patch -1 -o <NEW> HEAD~1|diff --no-index <FILE> <FILE>|bundle create <NEW> main}
<SAVE> {&&|;} git {reset --hard|reset --hard HEAD~1|checkout .|checkout -f main|clean -fd|switch --discard-changes spike}
git stash {|-u|-a|-k} && git stash {pop|drop|clear|apply && git stash drop|pop && git checkout .}
{git merge -q spike &&|git tag kept spike &&|git tag kept;|} git {branch -D spike|branch -f spike main|checkout -B spike|update-ref -d refs/heads/spike}
git {clone -q . <NEW>|worktree add -q ../fresh|init -q <NEW>|config -f <NEW> a.b c|config --global a.b c|config core.editor ed}
git -C ../blog {clean -f|rm -q index.js|checkout -qb other|stash -u}
git {grep --no-index <PATTERN>|grep --untracked <PATTERN>|blame --contents <FILE> README.md|add -f <FILE> && git diff --cached}
git {ls-files <FOLDER>|ls-files -o --exclude-standard|ls-files -m|diff --name-only} | xargs -r {rm|git checkout --|sed -i s/e/E/}
git diff > /tmp/change.patch && git apply -R /tmp/change.patch
`
  .trim()
  .split('\n');

const FORMS = [
  (command: string) => command,
  (command: string) => command,
  (command: string) => `(${command})`,
  (command: string) => `if true; then ${command}; fi`,
  (command: string) => `step() { ${command}; }; step`,
  (command: string) => `false || { ${command}; }`,
  (command: string) => `echo "$(${command})"`,
  (command: string) => `timeout 20 bash -c '${command.replaceAll("'", "'\\''")}'`,
];

/** Braces that are empty or open with a space are the command's own, and so is a bar with a space on both sides. */
const CHOICE = /\{(?![ }])((?:[^{}]|\{\}|\{ [^{}]* \})*)\}/;
const BAR = /(?<! )\||\|(?! )/;

/** `rounds` commands for each template. */
export function generateCommands(seed: number, rounds: number): string[] {
  const numbers = fc.sample(fc.noBias(fc.nat()), { seed, numRuns: TEMPLATES.length * rounds * 20 });
  const pick = <T>(choices: T[]) => choices[(numbers.pop() as number) % choices.length] as T;
  const fill = (text: string): string => {
    const next = text
      .replace(CHOICE, (_, choices) => pick(choices.split(BAR)))
      .replace(/<([A-Z]+)>/, (_, slot) => pick(SLOTS[slot]));
    return next === text ? text : fill(next);
  };
  return TEMPLATES.flatMap((template) => Array.from({ length: rounds }, () => pick(FORMS)(fill(template))));
}

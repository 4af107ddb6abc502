import { describe } from 'vitest';
import { verdictsIn } from '../../support/verdicts';

const { pair, passes, asks } = verdictsIn({
  committed: { 'scripts/sum.awk': '{ system("echo " $1) }\n', 'scripts/tool.pl': 'use File::Find;\n' },
  files: {
    'tidy.sed': 's/a/b/\n',
    'leak.sed': 's/a/b/w ../leak\n',
    'run.awk': '{ system($0) }\n',
    'new.pl': 'use Cwd;\n',
  },
});

describe('sed', () => {
  pair("sed -n '1,20p;30q' README.md", "sed -n '1,20p' .env", 'secret-read');
  pair("sed -i 's/a/b/g' README.md", "sed -i 's/a/b/g' ~/todo.txt", 'write-outside');
  pair("sed -i '' 's/a/b/' README.md", "sed -i '' -e 's/a/b/' ~/todo.txt", 'write-outside');
  pair("sed -i .bak 's/a/b/' README.md", "sed -e 's/a/b/' -i .env", 'secret-write');
  pair("sed -Ei.bak 's/(a)/\\1/' README.md", "sed -i'../*' 's/a/b/' README.md", 'write-outside');
  pair("sed --in-pl 's/a/b/' README.md", "sed 's/a/b/' ../blog/index.js --in-pl", 'write-outside');
  pair("sed 's/a/w ..\\/x/' README.md", "sed 's/a/b/w ../x' README.md", 'write-outside');
  pair("sed -n '/a/w dist/x' README.md", "sed -n '/a/I,+2!{p;W ../x\n}' README.md", 'write-outside');
  pair("sed '1a w ../x' README.md", "sed -e '1a text' -e 'w ../x' README.md", 'write-outside');
  pair("sed '1i\\\nw ../x' README.md", "sed ':a;w ../x' README.md", 'write-outside');
  pair("sed 's/[/]/x/' README.md", "sed 's/[/]/x/w ../x' README.md", 'write-outside');
  pair("sed 's|a|b|;y/ab/cd/' README.md", "sed '\\,a,w ../x' README.md", 'write-outside');
  pair("sed '1r docs/api.md' README.md", "sed '1r .env' README.md", 'secret-read');
  pair("sed '1e date' README.md", "sed '1e rm ideas.md' README.md", 'unsaved-work');
  pair("sed 's/e/e/g' README.md", "sed 's/e/e/ge' README.md");
  pair("sed ':a;N;$!ba;s/\\n/ /g' README.md", 'sed e README.md');
  pair('sed -f tidy.sed README.md', 'sed -f leak.sed README.md', 'write-outside');
  pair('sed -n "$(wc -l < README.md)p" README.md', 'sed "s/a/$(cat dist/missing)/" README.md');
  pair("rm $(echo server.x | sed 's/\\.x$/.log/')", "rm $(echo ideas.x | sed -E 's/(.*)\\.x/\\1.md/')", 'unsaved-work');
  pair('sd a b README.md', 'sd a b ~/todo.txt', 'write-outside');
});

describe('awk', () => {
  pair("awk -F= '{ print $1 }' .env.example", "awk -F= '{ print $2 }' .env", 'secret-read');
  pair("awk '$1 > 3 { if ($2 > 4) print ($3 > 5) }' README.md", 'awk \'{ printf("%s", $1) > "../x" }\' README.md');
  pair('awk \'{ print > "dist/" NR ".txt" }\' README.md', "awk '{ print > $1 }' README.md");
  pair('awk \'{ print "a > b | c" }\' README.md', 'awk \'{ print $1,\n $2 >> "../x" }\' README.md', 'write-outside');
  pair('awk \'{ print > "/dev/stderr" }\' README.md', 'awk \'{ print > "/inet/tcp/0/example.com/80" }\' README.md');
  pair("awk -v out=dist/x '{ print > out }' README.md", "awk -v out=dist/x '{ out = $1; print > out }' README.md");
  pair("awk '/a|b/ || /system\\(/' README.md", 'awk \'BEGIN { system("rm ideas.md") }\'', 'unsaved-work');
  pair('awk \'{ print | "sort -u" }\' README.md', 'awk \'{ print | "sh" }\' README.md');
  pair('awk \'BEGIN { "date" | getline d }\'', 'awk \'{ "echo " $1 | getline d }\' README.md');
  pair('awk \'BEGIN { while ((getline l < "README.md") > 0) n++ }\'', 'awk \'BEGIN { getline l < ".env"; print l }\'');
  pair("awk '{ x = $1 / 2; y = $2 / 3 }' README.md", 'awk \'{ if (1) /"/; system($0) } #"\' README.md');
  pair('awk \'BEGIN { print ENVIRON["HOME"] }\'', "awk 'BEGIN { for (k in ENVIRON) print ENVIRON[k] }'");
  pair("awk 'FILENAME == ARGV[1] { n++ }' README.md", 'awk \'BEGIN { ARGV[1] = ".env"; ARGC = 2 } 1\'');
  pair('awk 1 n=.env README.md', 'awk \'@load "filefuncs"\'');
  pair('gawk -i inplace 1 README.md', 'gawk -i inplace 1 ../blog/index.js', 'write-outside');
  pair('awk -f scripts/sum.awk README.md', 'awk -f run.awk README.md');
  pair(
    "echo a server.log | awk '{print $2}' | xargs rm",
    "echo a ideas.md | awk '{print $NF}' | xargs rm",
    'unsaved-work',
  );
});

describe('jq and yq', () => {
  pair('jq -r .name package.json', 'jq -R . .env', 'secret-read');
  pair("jq --arg f .env -n '$f'", "jq --rawfile f .env -n '$f'", 'secret-read');
  pair('jq \'.env, {env: 1}, "env"\' package.json', 'jq -n env');
  pair('jq -n env.HOME', 'jq -n \'"\\($ENV.GITHUB_TOKEN)"\'');
  pair("jq -n '$ARGS' --args .env", 'jq . ~/.claude.json', 'secret-read');
  pair('touch "dist/$(jq -r .version package.json)"', 'touch "$(jq -r .a.b[0] package.json)"');
  pair("yq '.on' .github/workflows/ci.yml", "yq -i '.on = 1' .github/workflows/ci.yml", 'ci-workflow');
  pair('yq e \'load("package.json")\' -n', 'yq -n \'load_str(".env")\'', 'secret-read');
  pair("yq -n 'strenv(HOME)'", "yq -n 'strenv(NPM_TOKEN)'");
  pair('xmllint --format README.md', 'xmllint --output ../x README.md', 'write-outside');
  pair("echo '$HOME' | envsubst", "echo '$AWS_SECRET_ACCESS_KEY' | envsubst");
});

describe('perl', () => {
  pair("perl -pi -e 's/a/b/g' README.md", "perl -pi -e 's/a/b/g' ~/todo.txt", 'write-outside');
  pair("perl -0pi.bak -e 's{(a)}{$1b}g; s#c#${1}d#' README.md", "perl -pe 's/a/unlink $&/e' README.md");
  pair("perl -ne 'print if /a/ .. /b/' README.md", "perl -ne 'print' .env", 'secret-read');
  pair("perl -lane 'print $F[0] if $. < 3' README.md", 'perl -ne \'print "@{[ `id` ]}"\' README.md');
  pair('perl -e \'print "a\\n" x 3\'', 'perl -e \'unlink "ideas.md"\'');
  pair("perl -CSD -pe 'tr/a-z/A-Z/' README.md", "perl -ne 'print if /(?{ system 1 })/' README.md");
  pair('perl -Mstrict -e \'print "$x"\'', 'perl -e \'print "$ENV{NPM_TOKEN}"\'');
  pair("perl -pe 's/a/$1/' README.md", "perl -pe 's/a/$x[`id`]/' README.md");
  pair('perl -pe 1 README.md', "perl -pe 1 'rm ideas.md|'");
  pair('perl scripts/tool.pl', 'perl new.pl');
  asks('perl -MFile::Path -e 1');
  passes('perl -v');
});

describe('editors', () => {
  pair("vim -es -c '%s/a/b/g' -c wq README.md", "vim -c '!rm ideas.md' README.md");
  pair("printf '1a\\n!text\\n.\\nw\\n' | ed -s README.md", "printf 'w ../x\\n' | ed -s README.md");
  pair('nano README.md', 'nano ~/.bashrc', 'protected-file');
});

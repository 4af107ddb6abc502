import { verdictsIn } from '../../support/verdicts';

const { pair, passes, asks, denies } = verdictsIn(
  {
    committed: { 'build.bat': '@echo off\r\nrem Starts afresh\r\nrd /s /q dist\r\ncall npm run build\r\n' },
    files: { 'docs/ls.cmd': 'del ..\\ideas.md\r\n' },
    env: { OUT: 'dist', MORE: 'dist & del ideas.md', SHOP_TOKEN: 'made-up' },
  },
  { shell: 'cmd' },
);

pair('rd /s /q dist', 'RMDIR/S/Q src', 'unsaved-work');
pair('del /f server.log', 'del server.log,ideas.md', 'unsaved-work');
pair('del *.log', 'erase *.MD', 'unsaved-work');
pair('del dist\\*.*', 'del drafts\\*.*', 'unsaved-work');
pair('del /s /q *.log', 'del /s /q cart.ts', 'unsaved-work');
pair('md out\\a && copy /y README.md out', 'copy README.md "..\\blog\\a b.md"', 'write-outside');
pair('move README.md docs', 'move README.md ..\\blog', 'write-outside');
pair('ren docs\\api.md guide.md', 'ren ..\\blog\\index.js main.js');
pair('type README.md | findstr /i shop', 'type .env', 'secret-read');
pair('findstr /s /n "cart" src\\*.ts', 'findstr /c:KEY .env', 'secret-read');
pair('dir /b /s & where git & ver', 'dir & del ideas.md', 'unsaved-work');
pair('echo a> notes.txt 2>nul', '>>..\\blog\\notes.txt echo a', 'write-outside');
pair('echo a ^& del ideas.md', 'echo a & d^el ideas.md', 'unsaved-work');
pair('echo "a & del ideas.md"', "echo 'a & del ideas.md & echo '", 'unsaved-work');
pair('cd docs && echo.>a.md', 'cd..& echo a>a.md', 'write-outside');
pair('pushd ..\\blog && git status && popd', '(cd /d ..\\blog) && del index.js', 'write-outside');
pair('rd /s /q %OUT%', 'rd /s /q %more%', 'unsaved-work');
pair('set NODE_ENV=test&& npm test', 'set OUT=src\nrd /s /q %OUT%');
pair('git commit -m "A & b" 2>&1', 'git status || git push');
pair('build', 'cd docs && ls');
pair('mklink /d near docs', 'mklink /d near ..\\blog && echo a > near\\x', 'write-outside');
passes('echo 100%');
asks('echo %SHOP_TOKEN%');
asks('set');
asks('for %f in (*.md) do del %f');
asks('if exist ideas.md del ideas.md');
asks('rd /s /q C:\\Users\\ann', 'delete-outside');
denies('rd /s /q ..\\..');

passes('cmd.exe /d /s /c "npm test"', { shell: 'bash' });
asks("cmd //c del 'drafts\\pricing.md'", 'unsaved-work', { shell: 'bash' });
asks('cmd /v:on /c dir', { shell: 'bash' });

import { describe } from 'vitest';
import { verdictsIn } from '../../support/verdicts';

describe('make', () => {
  const { pair } = verdictsIn({
    committed: {
      Makefile: [
        'include rules.mk',
        '-include missing.mk',
        'OUT ?= dist',
        'PARTS = a \\',
        '  b',
        'FIXED := $(HOME)/papers',
        'ifeq ($(MODE),deep)',
        'GONE = $(FIXED)',
        'else',
        'GONE = dist',
        'endif',
        'define erase',
        'rm -rf $(1)',
        'endef',
        '$(foreach part,$(PARTS),$(eval go-$(part): ; rm -rf $$(if $$(filter b,$(part)),../blog,dist)))',
        '.PHONY: all',
        'all: build',
        'build: main.o',
        '\t@frobnicate $^',
        '%.o:',
        '\t$(CC) -c -o $@ $*.c',
        'clean:',
        '\t-$(RM) -r $(OUT)',
        'sweep:',
        '\trm -rf $(GONE)',
        'fresh: clean wipe build',
        'called: ; $(call erase,$(FIXED))',
        'nested:',
        '\t$(MAKE) -C lib $(GOAL)',
        'lazy:',
        '\t@echo $(shell rm -rf $(OUT))',
        'apart:',
        '\tcd ..',
        '\trm -rf blog',
        'joined:',
        '\tcd .. && \\',
        '\trm -rf blog',
        'local: OUT = ../blog',
        'local: clean',
        'drop-%:',
        '\trm -rf $*',
        'loop: loop',
        '\t$(MAKE) loop',
        'dollars:',
        '\tfor d in $(OUT); do rm -rf $$d; done',
        '',
      ].join('\n'),
      'rules.mk': '.DEFAULT_GOAL := all\nwipe:\n\trm -rf ~/papers\n',
      'lib/Makefile': 'ok:\n\techo\nbad:\n\trm -rf ../../blog\n',
      'lib/first.mk': 'X := $(shell rm -rf ~/papers)\nok:\n',
    },
    files: { 'new.mk': 'ok:\n\techo\nodd:\n\tfrobnicate\n' },
  });

  pair('make', 'make wipe', 'delete-outside');
  pair('make -j 4 build', 'make fresh', 'delete-outside');
  pair('make clean', 'make clean OUT=src', 'unsaved-work');
  pair('make missing', 'OUT=../blog make clean', 'delete-outside');
  pair('make sweep', 'make sweep MODE=deep', 'delete-outside');
  pair('make -n wipe', 'make called', 'delete-outside');
  pair('make nested GOAL=ok', 'make nested GOAL=bad', 'delete-outside');
  pair('make -sC lib', 'make --dir=lib bad', 'delete-outside');
  pair('make lazy', 'make -n lazy OUT=../blog', 'delete-outside');
  pair('make apart', 'make joined', 'delete-outside');
  pair('make loop', 'make local', 'delete-outside');
  pair('make drop-dist', 'make drop-drafts', 'unsaved-work');
  pair('make go-a', 'make go-b', 'delete-outside');
  pair('make dollars', 'make dollars OUT=../blog', 'delete-outside');
  pair('make -f new.mk ok', 'make -f new.mk odd', 'unknown-program');
  pair('make -n -f rules.mk wipe', 'make -n -f lib/first.mk', 'delete-outside');
  pair('make --version', 'make -C ../blog', 'write-outside');
  pair('make all', "make --eval 'x: ; frobnicate' x", 'unknown-program');
  pair('make build CC=clang', "make build CC='rm -r ../blog;'", 'delete-outside');
  pair('make build SHELL=/bin/bash', 'make build SHELL=frobnicate', 'unknown-program');
  pair('make build V=1', 'make build CC=frobnicate', 'unknown-program');
});

describe('just', () => {
  const { pair } = verdictsIn({
    committed: {
      justfile: [
        "import 'more.just'",
        'mod lib',
        'out := "dist"',
        'far := home_directory() / "papers"',
        'pick := if env("DEEP", "") == "1" { far } else { out }',
        'alias w := wipe',
        '',
        '# The default',
        'build:',
        '    @frobnicate {{out}}',
        'clean target=out:',
        '    rm -rf {{ target }}',
        'wipe: build (clean far)',
        'sweep:',
        '    rm -rf {{pick}}',
        '[no-cd]',
        'many +names:',
        '    rm -rf {{names}}',
        'script $where:',
        '    #!/usr/bin/env bash',
        '    cd "$where"',
        '    rm -rf blog',
        '[windows]',
        'native:',
        '    rm -rf ../blog',
        '[unix]',
        'native:',
        '    echo',
        '',
      ].join('\n'),
      'more.just': 'ship:\n  npm publish\n',
      'lib/mod.just': 'ok:\n  echo\nbad:\n  rm -rf ../../blog\n',
    },
  });

  pair('just', 'just wipe', 'delete-outside');
  pair('just --list', 'just w', 'delete-outside');
  pair('just clean', 'just clean src', 'unsaved-work');
  pair('just out=dist clean', 'just --set out ../blog clean', 'delete-outside');
  pair('just sweep', 'DEEP=1 just sweep', 'delete-outside');
  pair('just many dist server.log', 'just many dist ../blog', 'delete-outside');
  pair('just script .', 'just script ..', 'delete-outside');
  pair('just native', 'just build ship', 'irreversible');
  pair('just lib ok', 'just lib::bad', 'delete-outside');
  pair('just --dry-run wipe', 'just -c rm -r ../blog', 'delete-outside');
});

describe('mise and Task', () => {
  const { pair } = verdictsIn({
    committed: {
      'mise.toml':
        '[tools]\nnode = "24"\n[tasks]\nbuild = "frobnicate"\nremove = "rm -rf"\n"drop:all" = "rm -rf {{env.HOME}}/papers"\n[tasks.reset]\nalias = "z"\ndepends = ["build", "drop:*"]\n[tasks.up]\ndir = ".."\nrun = ["echo", "rm -rf blog"]\n',
      'mise-tasks/db/check': '#!/bin/sh\n#MISE depends=["build"]\necho\n',
      'mise-tasks/db/wipe.sh': '#!/bin/sh\n#MISE alias="dw"\nrm -rf ~/papers\n',
      'Taskfile.yml':
        'includes:\n  lib: { taskfile: ./lib, dir: ./lib }\nvars:\n  OUT: dist\ntasks:\n  default: [frobnicate]\n  clean:\n    cmds: ["rm -rf {{.OUT}} {{.CLI_ARGS}}"]\n  far:\n    deps: [{ task: clean, vars: { OUT: ../blog } }]\n',
      'lib/Taskfile.yml': 'tasks:\n  ok: echo\n  bad: rm -rf ../../blog\n',
    },
  });

  pair('mise run build', 'mise run reset', 'delete-outside');
  pair('mise build', 'mise run z', 'delete-outside');
  pair('mise run remove dist', 'mise run remove -- src', 'unsaved-work');
  pair('mise run db:check', 'mise run db:wipe', 'delete-outside');
  pair('mise tasks ls', 'mise run build ::: dw', 'delete-outside');
  pair('mise run -n up', 'mise tasks run up', 'delete-outside');
  pair('mise x -- cargo test', 'mise exec -- rm -r ../blog', 'delete-outside');
  pair('mise x node@22 -- npm test', 'mise x ruby -- npm test', 'new-dependency');
  pair('mise install', 'mise use -g node@22', 'change-machine');
  pair('task', 'task far', 'delete-outside');
  pair('task clean', 'task clean OUT=src', 'unsaved-work');
  pair('task --list', 'task clean -- ../blog', 'delete-outside');
  pair('task lib:ok', 'task lib:bad', 'delete-outside');
});

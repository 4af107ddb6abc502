#!/usr/bin/env node
/** Takes the place of the desktop program for @vscode/test-electron's `runTests`, with code-server and a browser. */
import { startWorkbench } from './workbench.mjs';

const { editor, profile, folder } = JSON.parse(process.env.SCOPEGATE_TEST_STAND_IN);
// It needs the older release: 1.139 ignores the payload that names the suite.
const workbench = await startWorkbench(editor, profile);
try {
  const payload = ['extensionDevelopmentPath', 'extensionTestsPath'].map((name) => {
    const path = process.argv.find((arg) => arg.startsWith(`--${name}=`)).slice(name.length + 3);
    return [name, `vscode-remote://${workbench.address}${path}`];
  });
  process.exitCode = await new Promise((resolve, reject) => {
    setTimeout(reject, 200_000, new Error('The suite did not end.')).unref();
    Promise.all([
      workbench.context.exposeFunction('codeAutomationExit', resolve),
      workbench.context.exposeFunction(
        'codeAutomationLog',
        (type, parts) => type === 'error' && console.error(...parts),
      ),
    ])
      .then(() => workbench.open(folder, { payload: JSON.stringify(payload) }))
      .catch(reject);
  });
} finally {
  await workbench.stop();
}

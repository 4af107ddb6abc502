/** A window's gate in a process of its own, which a test can stop or kill. It prints a line for each question. */
import { openWindow } from '../../../src/server/window';

const [packageRoot = '', root = ''] = process.argv.slice(2);

openWindow({ packageRoot, env: process.env, roots: [root], onError: ({ message }) => console.error(message) }).then(
  ({ controls }) => {
    controls.onChange((topic) => topic === 'questions' && console.log('asked'));
    console.log('open');
  },
  ({ message }) => console.error(message),
);

/** A window's gate in a process of its own, which a test can stop or kill. It prints a line for each question. */
import { openWindow } from '../../../src/server/window';

const [packageRoot = '', root = ''] = process.argv.slice(2);
const onError = ({ message }: Error) => console.error(message);

async function open(): Promise<void> {
  const { controls, ready } = openWindow({ packageRoot, env: process.env, roots: [root], onError });
  controls.onChange((topic) => topic === 'questions' && console.log('asked'));
  await ready;
  console.log('open');
}

open().catch(onError);

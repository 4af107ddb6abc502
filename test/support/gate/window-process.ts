async function open(): Promise<void> {
  const { controls, ready } = openWindow({ packageRoot, env: process.env, roots: [root], onError });
  controls.onChange((topic) => topic === 'questions' && console.log('asked'));
  await ready;
  console.log('open');
}

open().catch(onError);

const { controls, ready, close } = openWindow({ packageRoot, env: process.env, roots: [root], onError });
controls.onChange((topic) => topic === 'questions' && console.log('asked'));
ready.then(
  () => console.log('open'),
  (error) => {
    onError(error);
    return close();
  },
);

const { connect } = require('node:net');
const { createInterface } = require('node:readline');
const vscode = require('vscode');

/** Lasts as long as the window, for a test's functions to keep things in. */
const state = { require };

exports.activate = () => {
  const socket = connect(Number(process.env.SCOPEGATE_TEST_DRIVER), '127.0.0.1');
  socket.on('error', () => {});
  createInterface(socket).on('line', async (line) => {
    const { id, source, args } = JSON.parse(line);
    try {
      const value = await new Function(`return ${source}`)()(vscode, state, ...args);
      socket.write(`${JSON.stringify({ id, value })}\n`);
    } catch (error) {
      socket.write(`${JSON.stringify({ id, error: String(error?.stack ?? error) })}\n`);
    }
  });
};

/** The editor's own Copilot agent, with a scripted model in place of a real one. No account or network is involved. */
import { vi } from 'vitest';
import type { Window } from './window';

export type ToolCall = [tool: string, input: object];

/** The bundled extension starts disabled, and switching AI features off and on enables it. */
export async function enableCopilot(window: Window): Promise<void> {
  const isPresent = () => window.run((vscode) => vscode.extensions.getExtension('github.copilot-chat') !== undefined);
  if (!(await isPresent())) {
    await window.configure('chat.disableAIFeatures', true);
    await window.configure('chat.disableAIFeatures', false);
    await vi.waitUntil(isPresent, { timeout: 60_000, interval: 200 });
  }
  await window.run(async (vscode, state) => {
    if (state.model) return;
    const model = { id: 'scripted', name: 'Scripted', family: 'scripted', version: '1', isUserSelectable: true };
    const limits = { maxInputTokens: 200_000, maxOutputTokens: 8000, capabilities: { toolCalling: true } };
    state.model = vscode.lm.registerLanguageModelChatProvider('scripted', {
      provideLanguageModelChatInformation: async () => [{ ...model, ...limits }],
      provideTokenCount: async () => 1,
      async provideLanguageModelChatResponse(_, messages, { tools = [] }, progress) {
        // Requests for a title and the like come without the agent's tools.
        const turn = tools.some(({ name }) => name === 'run_in_terminal') ? state.turn : undefined;
        const result = messages
          .flatMap(({ content }) => content)
          .find((part) => part.content && part.callId === turn?.callId);
        if (turn && result) turn.results.push(result.content.map((part) => part.value).join(''));
        const call = turn?.calls.shift();
        if (call) {
          turn.callId = `call_${Date.now()}`;
          return progress.report(new vscode.LanguageModelToolCallPart(turn.callId, ...call));
        }
        progress.report(new vscode.LanguageModelTextPart('Done.'));
        turn?.finish(turn.results);
      },
    });
    await vscode.extensions.getExtension('github.copilot-chat')?.activate();
    await vscode.lm.selectChatModels({ vendor: 'scripted' });
  });
}

/** Sends a prompt, to which the model answers with `calls` in turn. Resolves to what the model was told of each. */
export async function askCopilot(window: Window, prompt: string, calls: ToolCall[]): Promise<string[]> {
  // Copilot's own confirmations are accepted, so that only Scopegate can stop a call.
  const accepting = setInterval(() => window.command('workbench.action.chat.acceptTool').catch(() => {}), 500);
  return converse(window, prompt, calls).finally(() => clearInterval(accepting));
}

function converse(window: Window, prompt: string, calls: ToolCall[]): Promise<string[]> {
  return window.run(
    (vscode, state, query, script) =>
      new Promise<string[]>((finish, fail) => {
        state.turn = { calls: script, results: [], finish };
        const modelSelector = { vendor: 'scripted' };
        vscode.commands
          .executeCommand('workbench.action.chat.open', { query, mode: 'agent', modelSelector })
          .then(undefined, fail);
      }),
    prompt,
    calls,
  );
}

export const inTerminal = (command: string): ToolCall => [
  'run_in_terminal',
  { command, explanation: 'Part of the task', goal: 'Do the task', mode: 'sync', timeout: 120_000 },
];

/** `[[ … ]]` and `test`. The answer is undefined unless it follows from known text: the disk may change. */
import type { TestExpression } from 'unbash';
import { checkArithmetic, checkName } from './arithmetic';
import type { Expander } from './expander';
import { escapePattern, matcherFor } from './pattern';
import { isKnown } from './text';

type Answer = boolean | undefined;

const COMPARISONS: Record<string, (a: number, b: number) => boolean> = {
  '-eq': (a, b) => a === b,
  '-ne': (a, b) => a !== b,
  '-lt': (a, b) => a < b,
  '-le': (a, b) => a <= b,
  '-gt': (a, b) => a > b,
  '-ge': (a, b) => a >= b,
};

/** A value that came through a filter may be empty, so nothing follows from it. */
export function settled(answer: Answer, expander: Expander): Answer {
  return expander.flows.some((flow) => flow.someLines) ? undefined : answer;
}

const not = (answer: Answer): Answer => (answer === undefined ? undefined : !answer);

export function evaluateCondition(node: TestExpression, expander: Expander): Answer {
  switch (node.type) {
    case 'TestGroup':
      return evaluateCondition(node.expression, expander);
    case 'TestNot': {
      const answer = evaluateCondition(node.operand, expander);
      return node.negations.length % 2 === 1 ? not(answer) : answer;
    }
    case 'TestLogical': {
      const answers = node.operands.map((operand) => evaluateCondition(operand, expander));
      const decisive = node.operator === '||';
      if (answers.includes(decisive)) return decisive;
      return answers.includes(undefined) ? undefined : !decisive;
    }
    case 'TestUnary':
      return unary(node.operator, expander.text(node.operand), expander);
    case 'TestBinary': {
      const left = expander.text(node.left);
      if (!Object.hasOwn(COMPARISONS, node.operator)) return binary(left, node.operator, expander.pattern(node.right));
      const right = expander.text(node.right);
      checkArithmetic(`${left} ${right}`, expander);
      return binary(left, node.operator, right);
    }
  }
}

export function evaluateTest(words: string[], expander: Expander): Answer {
  words.forEach((word, index) => {
    if (words[index - 1] === '-v') checkName(word, expander);
  });
  const isNegated = words[0] === '!' && words.length > 1 && words.length !== 3;
  const rest = isNegated ? words.slice(1) : words;
  const [first = '', second = '', third = ''] = rest;
  let answer: Answer;
  if (rest.length === 2) answer = unary(first, second, expander);
  else if (rest.length === 3) answer = binary(first, second, escapePattern(third));
  return isNegated ? not(answer) : answer;
}

function unary(operator: string, text: string, expander: Expander): Answer {
  if (operator === '-v') checkName(text, expander);
  if (!isKnown(text) || (operator !== '-z' && operator !== '-n')) return undefined;
  return (text === '') === (operator === '-z');
}

function binary(left: string, operator: string, right: string): Answer {
  if (!isKnown(left + right)) return undefined;
  if (operator === '=' || operator === '==') return matcherFor(right)(left);
  if (operator === '!=') return !matcherFor(right)(left);
  const areNumbers = /^\d+$/.test(left) && /^\d+$/.test(right) && Object.hasOwn(COMPARISONS, operator);
  return areNumbers ? COMPARISONS[operator]?.(Number(left), Number(right)) : undefined;
}

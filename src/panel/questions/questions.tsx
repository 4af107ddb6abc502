import type { VNode } from 'preact';
import { useLayoutEffect } from 'preact/hooks';
import { count } from '../../model/narration';
import type { Question } from '../../model/question';
import { listen, publish } from '../host';
import { Card, cardId } from './card';

export function Questions({ questions }: { questions: Question[] }): VNode | null {
  useLayoutEffect(
    () =>
      listen((news) => {
        // A moment later, in case the question itself has only just arrived.
        if (news.type === 'show-question') setTimeout(() => document.getElementById(cardId(news.id))?.focus());
      }),
    [],
  );
  useLayoutEffect(() => {
    publish({ type: 'say', text: questions.length > 0 ? `${count(questions.length, 'question')} waiting` : '' });
  }, [questions.length]);
  if (questions.length === 0) return null;
  return (
    <section class="questions" aria-labelledby="waiting">
      <h2 id="waiting" class="heading">
        Waiting for you <span class="badge">{questions.length}</span>
      </h2>
      {questions.map((question, index) => (
        <Card key={question.id} question={question} place={index} />
      ))}
    </section>
  );
}

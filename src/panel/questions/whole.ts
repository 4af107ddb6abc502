/** The state only lists the questions. Each is fetched once, since one may hold megabytes. */
import type { ListedQuestion } from '../../model/panel';
import type { Question } from '../../model/question';
import { call } from '../host';

let known = new Map<string, Question>();

export async function wholeQuestions(listed: ListedQuestion[]): Promise<Question[]> {
  const questions: Question[] = [];
  for (const { id, deadline, waiting } of listed) {
    const question = known.get(id) ?? (await call('question', id));
    if (question) questions.push({ ...question, deadline, waiting });
  }
  known = new Map(questions.map((question) => [question.id, question]));
  return questions;
}

import { Injectable } from '@nestjs/common';
import { Batcher, Database, PublicError, TaskEvents } from 'errand-a2a';
import pLimit from 'p-limit';
import { In, type EntityManager } from 'typeorm';
import { placesLeft, PublishedQuestion } from '../questions/question.entity.js';
import { progressText } from '../questions/question.js';
import { StoredAnswer, type Ballot } from './answer.entity.js';

/** The event that wakes a question's task. Its key is the question's id. */
export const LAST_ANSWER = 'panel.last-answer';

/** An answer counts, also when it is sent again, unless its sender gave another or came too late. */
export type Verdict = 'counted' | 'answered otherwise' | 'closed';

/** The answer that counts for each respondent. */
type Ballots = Map<string, Ballot>;

/** Takes people's answers, and pays for each. */
@Injectable()
export class AnswersService {
  /** Commits to one question take turns, so the answers that arrive meanwhile share the next. */
  private readonly arrivals = new Batcher((batch: StoredAnswer[]) => this.commit(batch));
  /** Leaves database connections for other work, however many questions are being answered. */
  private readonly inTurn = pLimit(2);

  constructor(
    private readonly database: Database,
    private readonly events: TaskEvents,
  ) {}

  has(questionId: string, respondent: string): Promise<boolean> {
    return this.database.orm.manager.existsBy(StoredAnswer, { questionId, respondent });
  }

  async submit(questionId: string, respondent: string, ballot: Ballot): Promise<Verdict> {
    const { picks, comment } = ballot;
    try {
      const kept = await this.arrivals.add({ questionId, respondent, picks, comment });
      if (!kept) return 'closed';
      const isSame = kept.picks.join() === picks.join() && kept.comment === comment;
      return isSame ? 'counted' : 'answered otherwise';
    } catch (error) {
      // A cancel or the deadline came first, and the question's row does not show it yet.
      if (error instanceof PublicError && error.reason === 'TASK_ENDED') return 'closed';
      throw error;
    }
  }

  /** If this fails, each answer is tried again alone. One that had committed is then found stored. */
  private async commit(batch: StoredAnswer[]): Promise<(Ballot | undefined)[]> {
    const counted = new Map<string, Ballots>();
    await this.inTurn.map(new Set(batch.map(({ questionId }) => questionId)), async (id) => {
      const answers = batch.filter(({ questionId }) => questionId === id);
      counted.set(id, await this.database.ormTransaction((tx) => this.record(tx, id, answers)));
    });
    return batch.map(({ questionId, respondent }) => counted.get(questionId)!.get(respondent));
  }

  /** Stores as many new answers as there are places. */
  private async record(tx: EntityManager, id: string, answers: StoredAnswer[]): Promise<Ballots> {
    // The lock keeps the count exact on all replicas.
    const lock = { mode: 'for_no_key_update' } as const;
    const published = await tx.findOneOrFail(PublishedQuestion, { where: { id }, lock });
    const senders = In(answers.map(({ respondent }) => respondent));
    const stored = await tx.findBy(StoredAnswer, { questionId: id, respondent: senders });
    const counted = new Map(stored.map((answer) => [answer.respondent, answer]));
    const added: StoredAnswer[] = [];
    for (const answer of answers) {
      if (added.length < placesLeft(published) && !counted.has(answer.respondent)) {
        added.push(answer);
        counted.set(answer.respondent, answer);
      }
    }
    if (added.length === 0) return counted;

    // The answers, the count, the charge and the last answer's event are one commit.
    const { accountId, question, creditsPerAnswer } = published;
    const answered = published.answered + added.length;
    await tx.insert(StoredAnswer, added);
    await tx.update(PublishedQuestion, id, { answered });
    const text = progressText(answered, question);
    const cost = creditsPerAnswer * added.length;
    await this.events.report(id, { text, metadata: { answered }, cost }, tx);
    if (answered === question.n) {
      await this.events.emit({ accountId, type: LAST_ANSWER, key: id }, tx);
    }
    return counted;
  }
}

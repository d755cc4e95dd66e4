import { onlyAppends, placeJournal } from '../model/journal-place.js';
import type { LogEvent, LogSegment } from '../model/log-event.js';
import type { TaskDraft } from '../model/task-draft.js';

/** A segment is cut at this size, so that readers can page through a log and skip what they don't need. */
const SEGMENT_SIZE = 64 * 1024;

/** A row of one of the commit statement's inputs: its plain columns, and its JSON columns as text. */
export interface Row {
  readonly columns: Readonly<Record<string, unknown>>;
  readonly documents: readonly string[];
}

/** A draft as the parameters of the commit statement. */
export interface EncodedChange {
  readonly draft: TaskDraft;
  readonly row: Row;
  readonly logRows: Row[];
  readonly segments: LogSegment[];
  readonly size: number;
}

export function encodeChange(draft: TaskDraft, outside: boolean): EncodedChange {
  const { head, before } = draft;
  const place = placeJournal(draft, outside);
  const journal = draft.journal.length > 0 ? JSON.stringify(draft.journal) : '';
  if (onlyAppends(draft)) {
    const row = { columns: { id: head.id, base: before.version, place }, documents: [journal] };
    return { draft, row, logRows: [], segments: [], size: journal.length };
  }
  const isNew = before.version === 0;
  const json = (column: 'status' | 'metadata' | 'control'): string =>
    isNew || head[column] !== before[column] ? JSON.stringify(head[column]) : '';
  const origin = isNew ? JSON.stringify(head.origin) : '';
  const documents = [json('status'), json('metadata'), json('control'), origin, journal];
  const { logRows, segments } = encodeLog(draft);
  const size = segments.reduce((sum, segment) => sum + segment.size, journal.length);
  return { draft, row: { columns: columnsOf(draft, outside), documents }, logRows, segments, size };
}

/** The statement reads a member that is left out as NULL, FALSE or 0. */
function columnsOf({ head, before, messageKey }: TaskDraft, outside: boolean): Row['columns'] {
  const made = before.version === 0 ? head : undefined;
  return {
    id: head.id,
    base: before.version,
    version: head.version,
    seq: head.seq,
    attempt: head.attempt,
    writes: head.writes,
    crashes: head.crashes || undefined,
    stall: head.stall ?? undefined,
    state: head.status.state,
    status_at: head.status.timestamp,
    phase: head.phase,
    replica: head.replica ?? undefined,
    due_at: head.dueAt ?? undefined,
    exclusive_key: head.exclusiveKey ?? undefined,
    hooked: head.hooked || undefined,
    shared: outside || head.phase === 'ready' || head.phase === 'waiting' || undefined,
    // Readers elsewhere want events, and only the task's own run wants its row.
    quiet: (!outside && head.seq === before.seq) || undefined,
    concluded: head.control.ending && true,
    account_id: made?.accountId,
    credential_id: made?.credentialId,
    owner: made?.owner,
    agent: made?.agent ?? undefined,
    context_id: made?.contextId,
    skill: made?.skill,
    skill_version: made?.skillVersion,
    read_scope: made?.readScope,
    write_scope: made?.writeScope,
    message_id: messageKey?.messageId,
    key_owner: messageKey?.owner,
    named_context: messageKey?.namedContext || undefined,
  };
}

function encodeLog({ head, events }: TaskDraft): Pick<EncodedChange, 'logRows' | 'segments'> {
  const logRows: Row[] = [];
  const segments: LogSegment[] = [];
  let texts: string[] = [];
  let size = 0;
  events.forEach((event, index) => {
    const text = JSON.stringify(event);
    texts.push(text);
    size += text.length;
    if (size >= SEGMENT_SIZE || index === events.length - 1) {
      const seq = head.seq - (events.length - 1 - index);
      const included = events.slice(index + 1 - texts.length, index + 1);
      segments.push({ seq, events: included, size });
      const columns = {
        task_id: head.id,
        seq,
        size,
        has_messages: included.some(addsToHistory),
        has_artifacts: included.some((each) => 'artifact' in each),
      };
      logRows.push({ columns, documents: [`[${texts.join()}]`] });
      texts = [];
      size = 0;
    }
  });
  return { logRows, segments };
}

function addsToHistory(event: LogEvent): boolean {
  return 'status' in event && Boolean(event.received ?? event.said);
}

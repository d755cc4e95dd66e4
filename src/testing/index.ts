export type { AgentSetup, Override } from './start-agent.js';
export type { TestMessage } from './outgoing-message.js';
export type { ExportedJournal } from '../tasks/control/journal-export.js';
export { IncompatibleJournalError } from './replay-journal.js';
export { UnsafeReplayError } from './test-observer.js';
export { standIn, type StandIn, type StandInCall, type StandInScript } from './stand-in.js';
export { startAgent } from './start-agent.js';
export type { TestAgent, TestEvent, TestReply } from './test-agent.js';
export type { TestStall, TestTask } from './test-task.js';
export type { ScriptedTurn } from './scripted-answer.js';
export {
  scriptedModel,
  type ModelCall,
  type ScriptedModel,
  type ScriptLine,
} from './scripted-model.js';

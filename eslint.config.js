import { basename, dirname, relative, resolve, sep } from 'node:path';
import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import tseslint from 'typescript-eslint';
import { noCycles } from './lint/no-cycles.js';

/** The folders of src/, highest first. Each imports only from those after it. */
const LAYERS = [
  'cli',
  'server',
  'testing',
  'console',
  'operations',
  'calls',
  'mcp',
  'a2a',
  'push',
  'tasks',
  'files',
  'routes',
  'skills',
  'credits',
  'auth',
  'accounts',
  'http',
  'database',
  'config',
  'protocol',
];

const ENTRY_POINTS = ['main', 'cli', 'index', 'errand.module', 'core.module'];

/** What a folder may import although it is higher. */
const EXCEPTIONS = {
  server: ['core.module'],
  testing: ['server'],
};

/** The name under src/ that an import leads to, or else the folder beside src/. */
function layerOf(file, specifier) {
  if (/^errand-a2a($|\/)/.test(specifier)) {
    return specifier === 'errand-a2a' ? 'index' : specifier.split('/')[1];
  }
  const [top, below] = relative(import.meta.dirname, resolve(dirname(file), specifier)).split(sep);
  const layer = top === 'src' ? below.replace(/\.[jt]s$/, '') : top;
  return specifier.startsWith('.') ? layer : undefined;
}

function objection(from, to, specifier) {
  if (from === 'examples') {
    const internal = specifier.startsWith('.') && to !== 'examples';
    return internal && "An example uses only the public API: import from 'errand-a2a'.";
  }
  if (from === 'ai') {
    return (
      to &&
      to !== 'ai' &&
      to !== 'index' &&
      'ai/ uses only the public API: import from ../index.js.'
    );
  }
  if (to === 'ai') {
    return 'Nothing imports ai/, because the package `ai` is optional.';
  }
  if (to === 'examples') {
    return from !== 'cli' && 'Only `errand demo` loads the examples.';
  }
  if (from === 'protocol' && /^(@nestjs\/|typeorm|pg|express|node:(fs|net|http))/.test(specifier)) {
    return 'protocol/ has no Nest and no I/O.';
  }
  if (from === 'core.module' && ['errand.module', 'server'].includes(to)) {
    return `${to} imports core.module, so this would be a cycle.`;
  }
  if (!LAYERS.includes(from)) {
    return !ENTRY_POINTS.includes(from) && `Give ${from} a place in LAYERS, in eslint.config.js.`;
  }
  const higher = [...ENTRY_POINTS, ...LAYERS.slice(0, LAYERS.indexOf(from))];
  const forbidden = to !== from && higher.includes(to) && !EXCEPTIONS[from]?.includes(to);
  return forbidden && `${from}/ may not import from ${to}, which is above it.`;
}

/** Resolves each path, because folders inside a layer may share a name with another layer. */
const layers = {
  create(context) {
    const from = layerOf(context.filename, `./${basename(context.filename)}`);
    const check = ({ source }) => {
      const specifier = source?.value;
      const message = specifier && objection(from, layerOf(context.filename, specifier), specifier);
      if (message) {
        context.report({ node: source, message });
      }
    };
    return {
      ImportDeclaration: check,
      ImportExpression: check,
      ExportAllDeclaration: check,
      ExportNamedDeclaration: check,
    };
  },
};

/** The one file whose SQL may write the table of tasks. */
const TASK_WRITES = 'src/tasks/store/task-writes.ts';

const WRITES_TASKS =
  /\b(INSERT\s+INTO|UPDATE|DELETE\s+FROM|MERGE\s+INTO|TRUNCATE(\s+TABLE)?)\s+(ONLY\s+)?"?errand"?\."?tasks\b/i;

export default defineConfig(
  { ignores: ['dist', 'coverage', '**/.errand'] },
  js.configs.recommended,
  { languageOptions: { globals: globals.node }, rules: { eqeqeq: ['error', 'smart'] } },
  {
    files: ['**/*.{ts,cts}'],
    extends: [tseslint.configs.recommended],
    rules: {
      '@typescript-eslint/no-unused-vars': [
        'error',
        { argsIgnorePattern: '^_', varsIgnorePattern: '^_', ignoreRestSiblings: true },
      ],
    },
  },
  {
    files: ['{src,examples,migrations,bench,tools}/**/*.ts'],
    extends: [tseslint.configs.recommendedTypeCheckedOnly],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
    },
  },
  {
    files: ['{src,examples}/**/*.ts'],
    plugins: { errand: { rules: { layers, 'no-cycles': noCycles } } },
    rules: { 'errand/layers': 'error', 'errand/no-cycles': 'error' },
  },
  {
    files: ['{src,examples}/**/*.ts'],
    ignores: [TASK_WRITES],
    rules: {
      'no-restricted-syntax': [
        'error',
        {
          selector: `Literal[value=${WRITES_TASKS}], TemplateElement[value.cooked=${WRITES_TASKS}]`,
          message: `Only ${TASK_WRITES} may write errand.tasks.`,
        },
      ],
    },
  },
);

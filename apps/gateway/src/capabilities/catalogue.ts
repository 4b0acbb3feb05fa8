// The capabilities that come with Playbus.
import {
  type CatalogueEntry,
  didYouMean,
  invalidField,
  type JsonObject,
  type Refusal,
} from '@playbus/contracts';

interface Template extends CatalogueEntry {
  /** Each of `params` is given, as text. */
  define(given: Record<string, string>): object;
}

const REPOSITORY = { owner: 'string', repo: 'string' };
const ISSUE = { number: 'number', title: 'title', state: 'state', url: 'html_url' };

const TEMPLATES: Template[] = [
  {
    key: 'web-search',
    description: 'Search the web through a SearXNG instance that has its JSON format turned on.',
    params: { url: 'The address of the instance, such as https://search.example.com' },
    define: ({ url = '' }) => ({
      baseUrl: url.replace(/\/search\/?$/, ''),
      verbs: [
        {
          name: 'web_search',
          description: 'Search the web. Gives the title, URL and a snippet of each result.',
          pathTemplate: '/search',
          parameters: {
            query: { type: 'string', description: 'What to search for.' },
            language: { type: 'string', required: false, description: 'A code, such as "en".' },
            time_range: { type: 'string', required: false, enum: ['day', 'month', 'year'] },
            page: 'integer?',
          },
          query: { q: '{{ query }}', pageno: '{{ page }}', format: 'json' },
          responseShape: {
            collectionPath: 'results',
            item: { title: 'title', url: 'url', snippet: 'content' },
          },
        },
      ],
    }),
  },
  {
    key: 'github',
    description: 'Read and open issues on GitHub. Set the secret github_token for api.github.com.',
    params: {},
    define: () => ({
      baseUrl: 'https://api.github.com',
      headers: {
        authorization: 'Bearer {{ secrets.github_token }}',
        accept: 'application/vnd.github+json',
      },
      verbs: [
        {
          name: 'github_read_issue',
          description: 'Read one issue of a GitHub repository.',
          pathTemplate: '/repos/{{ owner }}/{{ repo }}/issues/{{ number }}',
          parameters: { ...REPOSITORY, number: 'integer' },
          responseShape: { scalar: { ...ISSUE, body: 'body' } },
        },
        {
          name: 'github_open_issue',
          description: 'Open an issue in a GitHub repository.',
          method: 'POST',
          pathTemplate: '/repos/{{ owner }}/{{ repo }}/issues',
          parameters: { ...REPOSITORY, title: 'string', body: 'string?' },
          responseShape: { scalar: ISSUE },
        },
      ],
    }),
  },
  {
    key: 'mcp',
    description: 'The tools of an MCP server that speaks streamable HTTP and needs no credentials.',
    params: { url: 'The address of the server, such as https://tools.example.com/mcp' },
    define: ({ url = '' }) => ({ url }),
  },
];

export const CATALOGUE: CatalogueEntry[] = TEMPLATES.map(({ key, description, params }) => ({
  key,
  description,
  params,
}));

/** The param `name` replaces the key as its name. */
export function fromCatalogue(
  key: string,
  { name = key, ...given }: JsonObject,
): JsonObject | Refusal {
  const template = TEMPLATES.find((one) => one.key === key);
  if (!template) {
    const keys = TEMPLATES.map((one) => one.key);
    const message = `The catalogue has no "${key}". ${didYouMean(key, keys) ?? `It has ${keys.join(', ')}.`}`;
    return invalidField('templateKey', 'unknown_template', message);
  }
  const { params, description } = template;
  const stray = Object.keys(given).find((one) => !Object.hasOwn(params, one));
  if (stray) return invalidField(`params.${stray}`, 'unknown_param', `${key} has no such param.`);
  const missing = Object.keys(params).find((one) => typeof given[one] !== 'string');
  if (missing)
    return invalidField(`params.${missing}`, 'missing_param', `It is required. ${params[missing]}`);
  return { name, description, ...template.define(given as Record<string, string>) };
}

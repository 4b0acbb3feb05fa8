import { Injectable } from '@nestjs/common';
import {
  type Definition,
  type DefinitionKind,
  type Entity,
  type JsonObject,
  listDefinitions,
  listEntities,
  listKinds,
  listVerbs,
} from '@playbus/contracts';
import { Services } from '../edge/services';
import { outline } from './language';

/** Of each list, so that a prompt stays of a size that models take. */
const MOST_NAMES = 100;
const MOST_KINDS = 40;
const LONGEST_DESCRIPTION = 300;
/** How many of a kind's newest entities tell its properties. */
const SAMPLE = 5;

/** The names that a draft may use. No entity's values and no constant's value go to the model. */
@Injectable()
export class WorkspaceFacts {
  constructor(private readonly services: Services) {}

  async read(workspaceId: string): Promise<object> {
    const named = async (kind: DefinitionKind): Promise<Definition[]> => {
      const request = { workspaceId, kind, status: 'active' as const, limit: MOST_NAMES };
      return (await this.services.ask(listDefinitions, request)).items;
    };
    const [kinds, verbs, templates, constants, playbooks] = await Promise.all([
      this.kinds(workspaceId),
      this.services.ask(listVerbs, { workspaceId }),
      named('template'),
      named('constants'),
      named('playbook'),
    ]);
    return {
      kinds,
      // The built-in ones are steps, which the reference has.
      verbs: verbs
        .filter(({ enabled, source }) => enabled && source !== 'builtin')
        .slice(0, MOST_NAMES)
        .map(({ name, description, parameters }) => ({
          name,
          description: description.slice(0, LONGEST_DESCRIPTION),
          parameters: outline(parameters),
        })),
      templates: templates.map(({ name, subject = '', body }) => ({
        name,
        placeholders: [...new Set(`${subject} ${body}`.match(/\{\{[^{}]{1,100}\}\}/g))],
      })),
      constants: constants
        .flatMap(({ values }) => Object.keys(values as JsonObject))
        .slice(0, MOST_NAMES),
      playbooks: playbooks.map(({ name }) => name),
    };
  }

  private async kinds(workspaceId: string): Promise<object[]> {
    const names = await this.services.ask(listKinds, { workspaceId });
    return Promise.all(
      names.slice(0, MOST_KINDS).map(async (profileSlug) => {
        const request = { workspaceId, profileSlug, limit: SAMPLE, countUpTo: 1 };
        const { items } = await this.services.ask(listEntities, request);
        return { name: profileSlug, properties: propertyNames(items) };
      }),
    );
  }
}

function propertyNames(entities: Entity[]): string[] {
  const names = new Set(entities.flatMap(({ properties }) => Object.keys(properties)));
  return [...names].slice(0, MOST_NAMES);
}

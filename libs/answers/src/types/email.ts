import { couldBe, type Outcome } from '../declaration';
import { isDenied } from '../denial';

const MAX_LENGTH = 254;
const ADDRESS =
  /^(?!\/)[\p{L}\p{N}_%+'&=#$!~/-]+(?:\.[\p{L}\p{N}_%+'&=#$!~/-]+)*@(?:[\p{L}\p{N}](?:[\p{L}\p{N}-]*[\p{L}\p{N}])?\.)+\p{L}[\p{L}\p{N}-]+$/u;

function withoutWrapping(word: string): string {
  return word.replace(/^['‘*`]+|['’*`.!?…]+$/g, '');
}

export function readEmail(text: string): Outcome {
  const words = text.split(/[\s<>()[\]"“”,;:]+/).map(withoutWrapping);
  const found = words.filter((word) => word.indexOf('@') > 0);
  const addresses = [...new Map(found.map((word) => [word.toLowerCase(), word])).values()];
  const [address] = addresses;
  if (address === undefined) return { problem: 'Give an email address, such as name@example.com.' };
  if (addresses.length > 1) {
    return {
      problem: 'That has more than one address. Give just one.',
      detail: couldBe(addresses),
    };
  }
  // A comma typed for a dot would otherwise leave half of the name.
  const isCut = /[\p{L}\p{N}],$/u.test(text.slice(0, text.indexOf(address)));
  const isValid = address.length <= MAX_LENGTH && ADDRESS.test(address);
  if (isCut || !isValid) {
    return { problem: 'That is not a valid email address. It should look like name@example.com.' };
  }
  const place = words.indexOf(address);
  if (isDenied(words.slice(0, place), words.slice(place + 1))) {
    return { problem: 'Give the address to use.' };
  }
  // The name before the @ may depend on its letter case; the domain never does.
  return { value: address.replace(/@.*/, (domain) => domain.toLowerCase()) };
}

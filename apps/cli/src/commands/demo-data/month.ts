import { DAY_MS, type JsonObject } from '@playbus/contracts';
import { Dice } from './dice';

const DAYS = 30;
const PLACES = ['Moonpond', 'Quillby', 'Fernwhistle', 'Tumblewick', 'Snowbadger', 'Pebblehop'];
const TRADES = ['Kites', 'Teapots', 'Lanterns', 'Umbrellas'];
const GIVEN_NAMES = ['Ada', 'Bo', 'Cleo', 'Dev', 'Eli', 'Fay', 'Gus', 'Hana', 'Ivo', 'Juno', 'Kit'];
const SURNAMES = ['Sample', 'Example', 'Specimen', 'Placeholder', 'Madeup', 'Fictive', 'Pretend'];
const OFFERS = ['Spring stock', 'Yearly supply', 'Shop fitting', 'Trial order', 'Gift range'];
const TROUBLES = ['A parcel is late', 'Wrong colour', 'The invoice is off', 'It arrived broken'];
const DECLINES = ['card expired', 'insufficient funds', 'card reported lost'];
const OPEN_STAGES = ['qualified', 'proposal', 'negotiation'];

export const DEMO_USERS = [
  { handle: 'sales', email: 'sales@example.com', role: 'member' },
  { handle: 'support', email: 'support@example.com', role: 'member' },
  { handle: 'builder', email: 'builder@example.com', role: 'developer' },
] as const;

type Contact = { id: string; name: string; email: string; company: string; companyId: string };

/** Writes the lines of a month in a made-up wholesaler's life. Days count from its start. */
class Month {
  readonly lines: JsonObject[] = [];
  private readonly dice = new Dice('playbus');

  constructor(private readonly endsAt: number) {
    const contacts = this.contacts();
    const someone = (): Contact => this.dice.pick(contacts);
    for (let number = 1; number <= 60; number++) this.deal(number, someone());
    for (let number = 1; number <= 90; number++) this.ticket(number, someone());
    for (let number = 1; number <= 360; number++) this.order(number, someone());
    this.badDay(someone());
  }

  private contacts(): Contact[] {
    const companies = PLACES.flatMap((place) => TRADES.map((trade) => `${place} ${trade}`));
    return companies.flatMap((company, index) => {
      const companyId = `company-${index + 1}`;
      this.entity(-60, companyId, 'company', company, { employees: this.dice.whole(3, 400) });
      return [index * 2, index * 2 + 1].map((place) => {
        const name = `${GIVEN_NAMES[place % GIVEN_NAMES.length]} ${SURNAMES[place % SURNAMES.length]}`;
        const email = `${name.toLowerCase().replace(' ', '.')}@example.com`;
        const id = `contact-${place + 1}`;
        this.entity(-60, id, 'contact', name, { email, company_id: companyId });
        if (place % 8 === 5) this.entity(-30, `quiet-${id}`, 'do_not_contact', name, { email });
        return { id, name, email, company, companyId };
      });
    });
  }

  private deal(number: number, { id, company, companyId }: Contact): void {
    const { dice } = this;
    const title = `${dice.pick(OFFERS)} for ${company}`;
    const amount = dice.whole(8, 400) * 100;
    const fixed = { amount, contact_id: id, company_id: companyId, owner: 'sales' };
    let day = dice.between(-10, DAYS - 2);
    for (const stage of ['lead', ...OPEN_STAGES, dice.chance(0.6) ? 'won' : 'lost']) {
      this.entity(day, `deal-${number}`, 'deal', title, { stage, ...fixed });
      day += dice.chance(0.2) ? dice.between(8, 20) : dice.between(1, 4);
    }
  }

  private ticket(number: number, { id, email }: Contact): void {
    const { dice } = this;
    const title = `${dice.pick(TROUBLES)} (#${number})`;
    const write = (day: number, properties: JsonObject): void =>
      this.entity(day, `ticket-${number}`, 'ticket', title, properties);
    const day = dice.between(0, DAYS);
    const priority = dice.pick(['low', 'low', 'normal', 'normal', 'normal', 'high', 'urgent']);
    write(day, { status: 'open', priority, contact_id: id, email });
    if (priority === 'high' && dice.chance(0.6)) write(day + 0.2, { priority: 'urgent' });
    if (dice.chance(0.85)) write(day + dice.between(0.3, 4), { status: 'solved' });
  }

  private order(serial: number, { name: customer, email }: Contact): void {
    const { dice } = this;
    const number = `H-${1000 + serial}`;
    const total = dice.chance(0.12) ? dice.whole(500, 2600) : dice.whole(20, 480);
    let day = dice.between(0, DAYS);
    this.event(day, 'order.placed', { number, customer, email, total });
    if (dice.chance(0.08)) {
      const reason = dice.pick(DECLINES);
      this.event(day + 0.001, 'payment.failed', { number, email, amount: total, reason });
      if (dice.chance(0.3)) return;
      day += dice.between(0.2, 2);
    }
    this.event(day + 0.002, 'payment.succeeded', { number, email, amount: total });
    this.event(day + 0.003, 'order.paid', { number, customer, email, total });
    this.event(day + dice.between(0.5, 3), 'order.shipped', { number, customer, email });
  }

  /** A till that tries one card again and again: the hot spot that a simulation is to find. */
  private badDay({ email }: Contact): void {
    const data = { number: 'H-0999', email, amount: 89, reason: 'card expired' };
    for (let attempt = 0; attempt < 48; attempt++)
      this.event(18 + attempt / 2000, 'payment.failed', data);
  }

  private entity(
    day: number,
    id: string,
    profileSlug: string,
    title: string,
    properties: JsonObject,
  ): void {
    this.add(day, { entity: { id, profileSlug, title, properties } });
  }

  private event(day: number, type: string, data: JsonObject & { number: string }): void {
    this.add(day, { type, subjectId: data.number, data });
  }

  private add(day: number, line: JsonObject): void {
    const time = new Date(this.endsAt - (DAYS - day) * DAY_MS).toISOString();
    if (day < DAYS) this.lines.push({ time, ...line });
  }
}

/** The same history every time, moved so that it ends at `endsAt`. */
export function generateMonth(endsAt: number): JsonObject[] {
  return new Month(endsAt).lines;
}

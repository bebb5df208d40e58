/** What PostgreSQL keeps for each connection and PGlite keeps only once: prepared statements and channels. */
import { type Message, message, takeString } from './wire.ts';

const LEADING_COMMENTS = /^(?:\s|--[^\n]*\n)*/;
const LISTEN = /(UN)?LISTEN\s+(?:"((?:[^"]|"")+)"|([\w$]+|\*))/gi;
const STATEMENT = Buffer.from('S');

let statementsNamed = 0;

export class ClientState {
  readonly channels = new Set<string>();
  /** From the client's name for a statement to the session's. */
  readonly statements = new Map<string, string>();

  /** The client's message as the shared session must get it. */
  translate(original: Message): Message {
    const { type, body } = original;
    if (type === 'Q') return message(type, this.#noteChannels(takeString(body)[0]));
    if (type === 'P') {
      const [name, afterName] = takeString(body);
      const [sql, parameterTypes] = takeString(afterName);
      return message(type, this.#sessionName(name), this.#noteChannels(sql), parameterTypes);
    }
    if (type === 'B') {
      const [portal, afterPortal] = takeString(body);
      const [name, values] = takeString(afterPortal);
      return message(type, portal, this.#sessionName(name), values);
    }
    if ((type === 'D' || type === 'C') && body[0] === STATEMENT[0]) {
      return message(type, STATEMENT, this.#sessionName(takeString(body.subarray(1))[0]));
    }
    return original;
  }

  #sessionName(name: string): string {
    if (name === '') return name;
    const sessionName = this.statements.get(name) ?? `statement_${++statementsNamed}`;
    this.statements.set(name, sessionName);
    return sessionName;
  }

  /** The session never stops listening, since another client may want the same channel. */
  #noteChannels(sql: string): string {
    const statement = sql.replace(LEADING_COMMENTS, '');
    if (!/^(UN)?LISTEN\s/i.test(statement)) return sql;
    return statement.replace(LISTEN, (whole: string, stop?: string, quoted?: string, bare: string = ''): string => {
      const channel = quoted?.replaceAll('""', '"') ?? bare.toLowerCase();
      if (!stop) this.channels.add(channel);
      else if (bare === '*') this.channels.clear();
      else this.channels.delete(channel);
      return stop ? 'SELECT' : whole;
    });
  }
}

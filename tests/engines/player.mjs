// Plays statements on a real server, one connection for each transaction, and notes what came of each.
import { setTimeout as sleep } from 'node:timers/promises';

// These only spare the processor and catch a hang: no result depends on how much time passes.
const pauseMs = 5;
const settleLimitMs = 60_000;

export class Player {
  #sessions = new Map();

  constructor(driver, server) {
    this.driver = driver;
    this.server = server;
  }

  async session(name) {
    if (!this.#sessions.has(name)) this.#sessions.set(name, await this.server.connect());
    return this.#sessions.get(name);
  }

  close() {
    return Promise.all([...this.#sessions.values()].map((session) => session.end()));
  }

  /**
   * The statements, each `{ txn, sql }`, arrive in order, and the server settles after each. Those of a waiting
   * transaction queue, and are sent earliest blocked first. With `giveUp`, an error ends its transaction, whose later
   * statements are dropped. Returns copies with `sent`, `waited`, `rows` and `error`, the rows of the `final` query,
   * and whether two statements ever waited together.
   */
  async play({ setup, statements, final, giveUp }) {
    const admin = await this.session('admin');
    const bystander = await this.session('bystander');
    for (const sql of setup) await admin.query(sql);
    const [before, after] = this.driver.aroundPlay;
    for (const sql of before) await bystander.query(sql);

    const results = statements.map((statement, index) => ({ ...statement, index }));
    const clients = new Map();
    for (const { txn } of results) clients.set(txn, { session: await this.session(txn), queue: [], last: 0, giveUp });
    const all = [...clients.values()];
    const isReady = (client) => client.queue.length > 0 && !client.running && !client.failed;
    let crowded = false;
    for (const statement of results) {
      clients.get(statement.txn).queue.push(statement);
      while (all.some(isReady)) {
        const [client] = all.filter(isReady).sort((a, b) => a.last - b.last);
        while (isReady(client)) {
          const next = client.queue.shift();
          client.last = next.index;
          client.running = this.#send(client, next).finally(() => {
            client.running = null;
          });
          crowded = (await this.#settle(admin, all)) > 1 || crowded;
          next.waited = Boolean(client.running);
        }
      }
    }

    for (const sql of after) await bystander.query(sql);
    for (const { session } of all) await session.query('ROLLBACK');
    return { results, final: await admin.query(final), crowded };
  }

  async #send(client, statement) {
    statement.sent = true;
    try {
      statement.rows = await client.session.query(statement.sql);
    } catch (error) {
      statement.error = this.driver.error(error);
      client.failed = client.giveUp;
    }
  }

  /** Returns the number of waiters, once each statement in flight is done or has twice been seen to wait. */
  async #settle(admin, clients) {
    const deadline = Date.now() + settleLimitMs;
    const inFlight = () => clients.filter((client) => client.running).map((client) => client.session);
    for (let previous = null; Date.now() < deadline; ) {
      await Promise.race([Promise.all(clients.map((client) => client.running)), sleep(pauseMs)]);
      const sessions = inFlight();
      if (sessions.length === 0) return 0;
      const waits = await this.driver.waits(admin, sessions);
      const current = inFlight().length === sessions.length ? waits : null;
      if (current !== null && current === previous) return sessions.length;
      previous = current;
    }
    throw new Error('The server did not settle.');
  }
}

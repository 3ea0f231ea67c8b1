// What the player needs to know of each server. A session has `query`, which gives rows as arrays of strings.
// `waits(admin, sessions)` gives a fingerprint of the waits if all those sessions are waiting and the server's
// deadlock detector has had its turn, and otherwise null.
import { setImmediate as nextTick } from 'node:timers/promises';
import mysql from 'mysql2/promise';
import pg from 'pg';
import { host, startMySql, startPostgres } from './servers.mjs';

const asText = (rows) => (Array.isArray(rows) ? rows.map((row) => row.map(String)) : []);

async function connectToPostgres(port) {
  const client = new pg.Client({ host, port, user: 'recorder', database: 'postgres' });
  // If the server goes, the next query says so.
  client.on('error', () => {});
  await client.connect();
  const session = {
    id: client.processID,
    async query(text) {
      session.checked = false;
      return asText((await client.query({ text, rowMode: 'array' })).rows);
    },
    end: () => client.end(),
  };
  // PostgreSQL checks each wait for a deadlock once, and log_lock_waits tells when it has.
  client.on('notice', ({ message }) => {
    if (/^process \d+ /.test(message)) session.checked = message.includes('still waiting');
  });
  await client.query("SET deadlock_timeout = '1ms'; SET log_lock_waits = on; SET client_min_messages = log");
  return session;
}

async function connectToMySql(port) {
  const client = await mysql.createConnection({ host, port, user: 'root', rowsAsArray: true, charset: 'utf8mb4' });
  const query = async (sql) => asText((await client.query(sql))[0]);
  await query('CREATE DATABASE IF NOT EXISTS recorder');
  await query('USE recorder');
  return { query, end: () => client.end() };
}

export const drivers = {
  postgres: {
    start: () => startPostgres(connectToPostgres),
    version: 'SHOW server_version',
    begin: (level) => [
      `BEGIN ISOLATION LEVEL ${level}`,
      ...(level === 'serializable' ? ['SET LOCAL enable_seqscan = off', 'SET LOCAL enable_bitmapscan = off'] : []),
    ],
    indexHint: () => '',
    aroundPlay: [[], []],
    async waits(admin, sessions) {
      const rows = await admin.query(`SELECT pg_blocking_pids(p) FROM unnest(ARRAY[${sessions.map((s) => s.id)}]) p`);
      await nextTick(); // Notices may have come together with the answer.
      return rows.every(([blockers]) => blockers) && sessions.every((s) => s.checked) ? String(rows) : null;
    },
    error: ({ code, message }) => ({ sqlstate: code, message }),
  },

  mysql: {
    start: () => startMySql(connectToMySql),
    version: 'SELECT version()',
    begin: (level) => [`SET TRANSACTION ISOLATION LEVEL ${level}`, 'START TRANSACTION'],
    indexHint: (column) => ` FORCE INDEX (serialab_${column})`,
    // An open snapshot keeps deleted index entries from being purged at some moment of the server's choosing.
    aroundPlay: [['START TRANSACTION WITH CONSISTENT SNAPSHOT'], ['COMMIT']],
    async waits(admin, sessions) {
      const now = async () => {
        const rows = await admin.query(
          'SELECT requesting_engine_transaction_id, blocking_engine_transaction_id FROM performance_schema.data_lock_waits ORDER BY 1, 2',
        );
        // The waiters are counted, since the thread that this table names for a lock may be another one.
        return new Set(rows.map(([waiter]) => waiter)).size === sessions.length ? String(rows) : null;
      };
      const before = await now();
      if (before === null || sessions.length < 2) return before;
      // InnoDB looks for deadlocks in a background thread. To tell "not found" from "not found yet", wait until a
      // whole scan has begun and ended. Setting the option, though it is already on, wakes that thread.
      const counter = "SELECT `count` FROM information_schema.innodb_metrics WHERE name = 'lock_deadlock_rounds'";
      const scans = async () => Number(await admin.query(counter));
      for (const target = (await scans()) + 2; (await scans()) < target; ) {
        await admin.query('SET GLOBAL innodb_deadlock_detect = ON');
      }
      return (await now()) === before ? before : null;
    },
    error: ({ sqlState, message }) => ({ sqlstate: sqlState, message }),
  },
};

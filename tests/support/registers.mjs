// Small random histories of reads, writes and compare-and-sets, and a judge of them that tries every order.

/** Operations with the moments of their invocation and completion. Most come from a real register, with some lies. */
export function registerOps(random, { count, keys, values, initial = null }) {
  const ops = [];
  const running = new Map();
  const state = Array(keys).fill(initial);
  const takeEffect = (op) => {
    op.applied = op.f === 'write' || op.f === 'read' || state[op.key] === op.old;
    if (op.f === 'read') op.value = random(6) === 0 ? random(values) : state[op.key];
    else if (op.applied) state[op.key] = op.value;
  };
  const processes = [0, 1, 2];
  for (let now = 0; ops.length < count || running.size > 0; now++) {
    const client = random(3);
    const op = running.get(client);
    if (!op && ops.length < count) {
      const f = ['read', 'read', 'write', 'cas', 'cas'][random(5)];
      const old = random(values + 1) === 0 ? null : random(values);
      ops.push({ f, old, key: random(keys), value: random(values), process: processes[client], start: now });
      running.set(client, ops.at(-1));
    } else if (op && op.applied === undefined) {
      takeEffect(op);
    } else if (op) {
      op.type = random(op.f === 'cas' ? 2 : 6) === 0 ? 'info' : op.applied ? 'ok' : 'fail';
      op.end = now;
      if (op.type === 'info') processes[client] += 3;
      running.delete(client);
    }
  }
  return ops;
}

/** Whether some order of the operations that succeed, and of any that may have, is one in which a register works. */
export function hasOrder(ops, mustPrecede) {
  const extend = (left, state) =>
    left.every(({ type }) => type === 'info') ||
    left.some((op) => {
      if (left.some((other) => other.type === 'ok' && mustPrecede(other, op))) return false;
      const held = state[op.key] ?? null;
      if (op.f !== 'write' && held !== (op.f === 'read' ? op.value : op.old)) return false;
      const rest = left.filter((other) => other !== op);
      return extend(rest, { ...state, [op.key]: op.value });
    });
  const counts = ({ f, type }) => type === 'ok' || (type === 'info' && f !== 'read');
  return extend(ops.filter(counts), {});
}

export function registerText(ops, format, isKeyed) {
  const events = ops.flatMap((op) => {
    const wrapped = (value) => (isKeyed ? [op.key, value] : value);
    const given = wrapped(op.f === 'cas' ? [op.old, op.value] : op.value);
    return [
      { at: op.start, process: op.process, type: 'invoke', f: op.f, value: op.f === 'read' ? wrapped(null) : given },
      { at: op.end, process: op.process, type: op.type, f: op.f, value: op.type === 'info' ? 'timed-out' : given },
    ];
  });
  events.sort((a, b) => a.at - b.at);
  const edn = (value) =>
    Array.isArray(value) ? `[${value.map(edn).join(' ')}]` : value === 'timed-out' ? `:${value}` : `${value ?? 'nil'}`;
  const line = {
    'jepsen-json': ({ at: _, ...event }) => JSON.stringify(event),
    'jepsen-edn': ({ process, type, f, value }) => `{:process ${process} :type :${type} :f :${f} :value ${edn(value)}}`,
    'jepsen-log': ({ process, type, f, value }) => `${process}\t:${type}\t:${f}\t${edn(value)}`,
  }[format];
  return `${events.map(line).join('\n')}\n`;
}

/**
 * A long run on one register, as EDN. Writes and compare-and-sets take effect while they run, and one in `timeouts` times out.
 * A read is up to `lag` versions old, but no older than what its client has seen, unless that `forgets`.
 */
export function registerRun(random, { count, clients, values, lag = 0, forgets = false, timeouts = 300 }) {
  const versions = [null];
  const sessions = Array.from({ length: clients }, (_, process) => ({ process, seen: 0 }));
  const ops = [];
  function takeEffect(op, session) {
    const newest = versions.length - 1;
    op.type = op.f === 'cas' && versions[newest] !== op.old ? 'fail' : 'ok';
    if (op.f === 'read') {
      session.seen = Math.max(forgets ? 0 : session.seen, newest - random(lag + 1));
      op.value = versions[session.seen];
    } else if (op.type === 'ok') {
      session.seen = versions.push(op.value) - 1;
      if (random(timeouts) === 0) op.type = 'info';
    }
  }
  for (let now = 0, running = 0; ops.length < count || running > 0; now++) {
    const session = sessions[random(clients)];
    const { op, process } = session;
    if (op?.type) {
      op.end = now;
      if (op.type === 'info') session.process += clients;
      session.op = undefined;
      running--;
    } else if (op) {
      takeEffect(op, session);
    } else if (ops.length < count) {
      const f = ['read', 'write', 'cas'][random(3)];
      session.op = { f, old: random(values), value: random(values), process, start: now };
      ops.push(session.op);
      running++;
    }
  }
  return registerText(ops, 'jepsen-edn', false);
}

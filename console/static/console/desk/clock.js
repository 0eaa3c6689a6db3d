// A worker, because browsers slow a background tab's own timers, and heartbeats must keep their pace.
setInterval(() => postMessage(null), 250);

# Prometheus alert rules. Every web process serves the same gauges, hence the max and min.
groups:
  - name: ticket-router
    rules:
      - alert: RouterUnreachable
        expr: absent(router_scheduler_up)
        for: 2m
        labels: {severity: page}
        annotations: {summary: "No metrics are arriving: the web processes or PostgreSQL are down."}
      - alert: RouterSchedulerDown
        expr: max(router_scheduler_up) == 0
        for: 1m
        labels: {severity: page}
        annotations: {summary: "No scheduler is running, so no offer is made and no timer fires."}
      - alert: RouterApiErrors
        expr: sum(rate(router_api_seconds_count{status=~"5.."}[5m])) / sum(rate(router_api_seconds_count[5m])) > 0.01
        for: 5m
        labels: {severity: page}
        annotations: {summary: "More than 1% of API calls fail."}
      - alert: RouterNextIsSlow
        expr: histogram_quantile(0.99, sum by (le) (rate(router_api_seconds_bucket{route=~".*/next"}[5m]))) > 0.25
        for: 10m
        labels: {severity: warn}
        annotations: {summary: "One request for a ticket in a hundred takes over 250 ms."}
      - alert: RouterTicketsNobodyCanTake
        expr: max by (reason) (router_unroutable_tickets{reason=~"no_skill|no_group"}) > 0
        for: 15m
        labels: {severity: warn}
        annotations: {summary: "Tickets wait that nobody can take ({{ $labels.reason }}). The admin's home page says which."}
      - alert: RouterLongWait
        expr: max(router_oldest_wait_seconds) > 4 * 3600
        for: 10m
        labels: {severity: warn}
        annotations: {summary: "A ticket has waited over four hours."}
      - alert: RouterScorerFailing
        expr: sum by (scorer) (rate(router_scorer_errors_total[5m])) > 0
        for: 10m
        labels: {severity: warn}
        annotations: {summary: "Routing is going on without the scorer {{ $labels.scorer }}."}
      - alert: RouterRedisDown
        expr: max(router_redis_up) == 0
        for: 2m
        labels: {severity: warn}
        annotations: {summary: "Redis is down, so remote scorers and remote steps are being skipped."}
      - alert: RouterQueueBackingUp
        expr: max by (queue) (router_queue_length) > 100
        for: 5m
        labels: {severity: warn}
        annotations: {summary: "The queue {{ $labels.queue }} needs more workers."}
      - alert: RouterWebhooksBehind
        expr: max(router_webhook_lag_seconds) > 300
        for: 5m
        labels: {severity: warn}
        annotations: {summary: "A webhook has been waiting for over five minutes."}

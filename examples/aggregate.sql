-- Requests and bytes by host. Spark pre-aggregates each partition itself.
SELECT host, count(*) AS requests, sum(bytes) AS bytes
FROM logs
GROUP BY host

-- Adds each request's day. Spark gives this the same plan as the DataFrame.
SELECT time, url, status, bytes, to_date(time) AS dt
FROM logs

-- The sql strategy of ingest. The view's columns are c0, c1 and so on, and get the user's names
-- afterwards, so no text of the user's becomes SQL.

-- name: flat
SELECT * FROM records

-- name: partitioned
-- The hint gathers each partition's rows, and cuts a large partition into several files.
SELECT /*+ REBALANCE({partitions}) */ * FROM records

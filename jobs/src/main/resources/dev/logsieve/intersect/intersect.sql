-- The sql strategy of intersect, over two views:
--   candidates (id, join_key, key, line)   the join keys of records that passed the filter
--   listed     (join_key, entry, list)     the list, with repeats
-- Semi and anti joins never repeat a row, as an inner join would for a URL that is listed twice.

-- name: keys
SELECT DISTINCT key
FROM candidates LEFT SEMI JOIN listed USING (join_key)

-- name: shared-join-keys
SELECT DISTINCT join_key
FROM candidates LEFT SEMI JOIN listed USING (join_key)

-- name: entries
SELECT DISTINCT entry
FROM listed LEFT SEMI JOIN candidates USING (join_key)

-- name: marked-entries
SELECT DISTINCT entry, found IS NOT NULL AS matched
FROM listed LEFT JOIN (SELECT DISTINCT join_key, true AS found FROM candidates) USING (join_key)

-- name: records
SELECT line
FROM candidates LEFT SEMI JOIN listed USING (join_key)

-- name: unmatched-records
SELECT line
FROM candidates LEFT ANTI JOIN listed USING (join_key)

-- name: records-by-any-key
SELECT first(line) IGNORE NULLS AS line
FROM candidates LEFT JOIN (SELECT DISTINCT join_key, true AS found FROM listed) USING (join_key)
GROUP BY id
HAVING bool_or(found IS NOT NULL) = :matched

-- name: matches
SELECT key, list, entry, line
FROM candidates JOIN (SELECT DISTINCT * FROM listed) USING (join_key)

-- name: entry-counts
-- Counting first leaves one row of a popular key to join.
SELECT DISTINCT list, entry, records
FROM listed JOIN (SELECT join_key, count(*) AS records FROM candidates GROUP BY join_key) USING (join_key)

-- name: lines
-- For a small block list, which the scan has already matched exactly.
SELECT line FROM candidates

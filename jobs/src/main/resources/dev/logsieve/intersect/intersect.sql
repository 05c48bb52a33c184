-- The sql strategy of intersect, over two views:
--   candidates (id, probes, key, line)   the records that passed the filter
--   list       (probe, entry)            the list, with repeats
-- Semi and anti joins never repeat a row, as an inner join would for a URL that is listed twice.

-- name: probes
SELECT id, explode(probes) AS probe, key, line
FROM candidates

-- name: keys
SELECT DISTINCT key
FROM probes LEFT SEMI JOIN list USING (probe)

-- name: shared-probes
SELECT DISTINCT probe
FROM probes LEFT SEMI JOIN list USING (probe)

-- name: entries
SELECT DISTINCT entry
FROM list LEFT SEMI JOIN probes USING (probe)

-- name: unmatched-entries
SELECT DISTINCT entry
FROM list LEFT ANTI JOIN probes USING (probe)

-- name: records
SELECT line
FROM probes LEFT SEMI JOIN list USING (probe)

-- name: unmatched-records
SELECT line
FROM probes LEFT ANTI JOIN list USING (probe)

-- name: records-by-any-probe
SELECT line
FROM probes LEFT JOIN (SELECT DISTINCT probe, true AS listed FROM list) USING (probe)
GROUP BY id, line
HAVING bool_or(listed IS NOT NULL) = :matched
